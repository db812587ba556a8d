import "./overview.css";
import { useQuery } from "@tanstack/react-query";
import { ChevronRight, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, json, live } from "../api/client";
import type { Overview } from "../api/types";
import { statusOf } from "../nodes/appearance";
import { Badge } from "../nodes/Badge";
import { NodeLink } from "../nodes/NodeLink";
import { Differences } from "../schema/Differences";
import { address, nodeAddress } from "../shell/address";
import { Loaded } from "../shell/Loaded";
import { Paged } from "../shell/Paged";
import { Stats } from "../shell/Stats";
import { Ago } from "../text/Ago";
import { count, label, lag, plural, rate } from "../text/format";
import { Welcome } from "./Welcome";

export const overviewQuery = { queryKey: ["overview"], queryFn: () => json(api.GET("/overview")) };

export function OverviewPage() {
  const query = useQuery({ ...overviewQuery, ...live });
  return (
    <div className="page overview">
      <title>Headwater</title>
      <h1 className="unseen">Overview</h1>
      <Loaded query={query} what="the overview">
        {(overview) => (
          <>
            {Object.values(overview.counts).some(Boolean) ? <Estate overview={overview} /> : <Welcome />}
            {overview.malformed.count > 0 && <Malformed {...overview.malformed} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Block({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="overview-block" aria-label={title}>
      <div className="section-title">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

function Estate({ overview }: { overview: Overview }) {
  const { counts, pipelines, attention, schemaChanges, truncated } = overview;
  const others: Record<string, number> = counts.datasets > 0 ? { "Other datasets": counts.datasets } : {};
  return (
    <>
      <Stats
        values={{
          Services: counts.services,
          Tables: counts.tables,
          Topics: counts.topics,
          ...others,
          Hosts: counts.hosts,
        }}
      />
      <Block title="Needs attention">
        <Attention attention={attention} />
      </Block>
      <div className="overview-columns">
        <Block title="Pipelines" aside={truncated && "Lists are cut short here; search finds the rest"}>
          {pipelines.length === 0 && <p className="sheet sheet-empty">No service has described itself yet.</p>}
          <Paged items={pipelines} size={12}>
            {(shown) => shown.map((pipeline) => <Pipeline key={pipeline.name} {...pipeline} />)}
          </Paged>
        </Block>
        <Block title="Schema changes" aside={<Link href="/history">History</Link>}>
          <ul className="sheet list">
            {schemaChanges.length === 0 && <li className="muted">No schema has changed.</li>}
            {schemaChanges.map(({ time, dataset, version, differences }) => (
              <li key={`${dataset.id} ${version}`} className="schema-change">
                <NodeLink node={dataset} href={nodeAddress(dataset.id, "schema", { to: String(version) })} />
                <Ago time={time} />
                <Differences differences={differences} />
              </li>
            ))}
          </ul>
        </Block>
      </div>
    </>
  );
}

function Attention({ attention }: Pick<Overview, "attention">) {
  if (attention.length === 0) {
    return (
      <p className="sheet all-well">
        <CircleCheck size={16} data-tone="good" /> No service is down, behind, disagreeing or failing its rules.
      </p>
    );
  }
  return (
    <Paged items={attention} size={8}>
      {(shown) => (
        <ul className="sheet list">
          {shown.map(({ reason, service, message }) => (
            <li key={`${reason} ${service.id}`} className="attention">
              <Badge text={label(reason)} tone={reason === "failed" || reason === "down" ? "bad" : "warn"} />
              <NodeLink node={service} />
              <p title={message}>{message}</p>
              <ChevronRight size={15} />
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function Pipeline({ name, serviceCount, attentionCount, services }: Overview["pipelines"][number]) {
  const shown = services.slice(0, serviceCount > 6 ? 5 : 6);
  const href = address("/pipeline", { name });
  return (
    <article className="sheet pipeline">
      <Link href={href} className="pipeline-name">
        <h3>{name}</h3>
        <small>{plural(serviceCount, "service")}</small>
        {attentionCount > 0 && <Badge text={`${count(attentionCount)} to look at`} tone="warn" />}
        <span className="far">
          Graph <ChevronRight size={14} />
        </span>
      </Link>
      <ul className="list">
        {shown.map((service) => {
          const status = statusOf(service);
          return (
            <li key={service.id} className="service">
              <NodeLink node={service} />
              <small>{service.rate !== undefined && rate(service.rate)}</small>
              <small>{Boolean(service.lagMs || service.lagRecords) && `lag ${lag(service)}`}</small>
              <span>{status && <Badge {...status} />}</span>
            </li>
          );
        })}
        {serviceCount > shown.length && (
          <li>
            <Link href={href} className="muted">
              and {count(serviceCount - shown.length)} more
            </Link>
          </li>
        )}
      </ul>
    </article>
  );
}

function Malformed({ count: total, recent }: Overview["malformed"]) {
  return (
    <Block title="Events that could not be read" aside={plural(total, "record")}>
      <ul className="sheet list">
        {recent.map(({ time, partition, offset, problem }) => (
          <li key={`${partition} ${offset}`} className="malformed">
            <p>{problem}</p>
            <small>
              partition {partition}, offset {offset} · <Ago time={time} />
            </small>
          </li>
        ))}
      </ul>
    </Block>
  );
}

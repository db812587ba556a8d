import { useQuery } from "@tanstack/react-query";
import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import { api, json, live } from "../api/client";
import type { Service } from "../api/types";
import { describe } from "../nodes/appearance";
import { Badge, StateBadge } from "../nodes/Badge";
import { NodeLink } from "../nodes/NodeLink";
import { adjust, useViewState } from "../shell/address";
import { Filter, Heading } from "../shell/Heading";
import { Loaded, Notice } from "../shell/Loaded";
import { Paged } from "../shell/Paged";
import { Ago } from "../text/Ago";
import { bytes, contains, count, duration, isBehind, plural, rate } from "../text/format";
import { Progress } from "./Progress";
import { useSteering } from "./Steering";

/** Every service with its figures and its buttons, under the alerts that fire. */
export function StatusPage() {
  const filter = useViewState().one("filter") ?? "";
  const query = useQuery({ queryKey: ["services"], queryFn: () => json(api.GET("/services")), ...live });
  const { buttons, report } = useSteering();
  return (
    <>
      <Heading look={{ hue: "neutral", glyph: "status" }} title="Status" subtitle="How each service is doing">
        <Filter label="Filter services" value={filter} onChange={(text) => adjust({ filter: text || undefined })} />
      </Heading>
      <div className="page status">
        <Alerts />
        {report}
        <Loaded query={query} what="the services">
          {({ services, truncated }) => {
            const wanted = services.filter(({ name, namespace, hosts, state }) =>
              contains([name, namespace, state, ...hosts].join(" "), filter),
            );
            return (
              <>
                {wanted.length === 0 ? (
                  <Notice icon={Activity} title="No services">
                    {filter ? "None has this in its name, pipeline, host or state." : "None has described itself yet."}
                  </Notice>
                ) : (
                  <Paged items={wanted}>{(shown) => <Services services={shown} buttons={buttons} />}</Paged>
                )}
                {truncated && <p className="muted">These are the first 1,000 by name. Search finds the others.</p>}
              </>
            );
          }}
        </Loaded>
      </div>
    </>
  );
}

function Services({ services, buttons }: { services: Service[]; buttons(service: Service): ReactNode }) {
  return (
    <ul className="sheet services" aria-label="Services">
      {services.map((service) => (
        <li key={service.id}>
          <div className="stack">
            <NodeLink node={service} />
            <small>{[describe(service), service.namespace, ...service.hosts].join(" · ")}</small>
          </div>
          <span>
            <StateBadge of={service} />
          </span>
          <dl>
            <Figure name="Rate" value={service.rate} format={rate} />
            <Figure name="Lag" value={service.lagMs} format={duration} alarming={isBehind(service)} />
            <Figure name="Rows behind" value={service.lagRecords} format={count} alarming={isBehind(service)} />
            <Figure name="Log retained" value={service.retainedLogBytes} format={bytes} />
          </dl>
          {buttons(service)}
          {service.snapshot && <Progress {...service.snapshot} />}
          {service.lastError && (
            <p className={service.state === "failed" ? "error" : "block"}>
              Last error, <Ago time={service.lastError.time} />: {service.lastError.message}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

interface FigureProps {
  name: string;
  value: number | undefined;
  format(value: number): string;
  alarming?: boolean;
}

function Figure({ name, value, format, alarming }: FigureProps) {
  return (
    <div>
      <dt>{name}</dt>
      <dd data-tone={alarming && value ? "warn" : undefined}>{value === undefined ? "–" : format(value)}</dd>
    </div>
  );
}

function Alerts() {
  const { data } = useQuery({ queryKey: ["alerts"], queryFn: () => json(api.GET("/alerts")), ...live });
  if (!data?.alerts.length) return null;
  return (
    <ul className="sheet alerts" aria-label="Alerts">
      {data.alerts.map(({ name, when, pipeline, subject, firing, since, message, undelivered }) => (
        <li key={`${name} ${pipeline} ${subject}`}>
          <Badge text={firing ? "Firing" : "Recovered"} tone={firing ? "bad" : "good"} />
          <strong>{subject}</strong>
          <span className="code">{when}</span>
          <span className="muted">{message}</span>
          {undelivered > 0 && <Badge text={`${plural(undelivered, "notice")} not delivered`} tone="warn" />}
          <span className="far">
            <Ago time={since} />
          </span>
        </li>
      ))}
    </ul>
  );
}

import { useQuery } from "@tanstack/react-query";
import { Crosshair, KeyRound, Radar, RadioTower, Waves } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { live, nodeQuery } from "../api/client";
import type { Column, NodeDetails } from "../api/types";
import { describe, lookOf } from "../nodes/appearance";
import { StateBadge } from "../nodes/Badge";
import { Tile } from "../nodes/Tile";
import { useRight } from "../session/session";
import { address, nodeAddress } from "../shell/address";
import { Filter } from "../shell/Heading";
import { Loaded } from "../shell/Loaded";
import { Paged } from "../shell/Paged";
import { ServiceStatus } from "../status/ServiceStatus";
import { Ago } from "../text/Ago";
import { contains, count, plural } from "../text/format";
import { Charts } from "./Charts";
import { Facts, Panel, PanelName, Section } from "./Panel";

interface Props {
  id: string;
  at: string | undefined;
  isFocus: boolean;
  onColumn(name: string): void;
  onClose(): void;
}

/** All that is known of the selected node. */
export function Details({ id, at, isFocus, onColumn, onClose }: Props) {
  const query = useQuery({ ...nodeQuery(id, at), ...live });
  return (
    <Panel name="Details" onClose={onClose}>
      <Loaded query={query} what="details">
        {(node) => (
          <>
            <Summary node={node} isFocus={isFocus} />
            {node.lastError && (
              <Section title="Last error" aside={<Ago time={node.lastError.time} />}>
                <p className="error code">{node.lastError.message}</p>
              </Section>
            )}
            {node.kind === "service" && !at && <ServiceStatus node={node} />}
            {node.kind === "service" && !at && <Charts node={node} />}
            <Instances node={node} />
            <Rules node={node} />
            <About node={node} />
            {node.columns && <Columns id={id} columns={node.columns} onColumn={onColumn} />}
            {node.sql && (
              <Section title="SQL">
                <p className="block code">{node.sql}</p>
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Summary({ node, isFocus }: { node: NodeDetails; isFocus: boolean }) {
  const seesRows = useRight("data");
  return (
    <section>
      <PanelName look={lookOf(node)} name={node.name}>
        {describe(node)} <StateBadge of={node} />
      </PanelName>
      {node.description && <p className="description">{node.description}</p>}
      {node.observed && <p className="description">Seen in the cluster's metadata. It has not described itself.</p>}
      {node.disagreeing && <p className="description">Its live instances declare different inputs or outputs.</p>}
      <div className="actions">
        {!isFocus && (
          <Link className="button" href={nodeAddress(node.id)}>
            <Crosshair size={13} /> Centre here
          </Link>
        )}
        <Link className="button" href={nodeAddress(node.id, "impact")}>
          <Radar size={13} /> What it feeds
        </Link>
        {node.role === "feed" && seesRows && (
          <Link className="button" href={nodeAddress(node.id, "feed")}>
            <RadioTower size={13} /> Address and records
          </Link>
        )}
        {node.topology && (
          <Link className="button" href={nodeAddress(node.id, "topology")}>
            <Waves size={13} /> Open topology
          </Link>
        )}
      </div>
    </section>
  );
}

function Instances({ node: { instances } }: { node: NodeDetails }) {
  if (!instances?.length) return null;
  return (
    <Section title="Runs on" aside={plural(instances.length, "instance")}>
      <ul className="entries">
        {instances.map((instance) => (
          <li key={instance.id} title={`Instance ${instance.id}`}>
            <Tile look={{ hue: "neutral", glyph: "host" }} size={28} />
            <span className="stack">
              <Link href={address("/landscape", { select: `host:${instance.host}` })}>{instance.host}</Link>
              <small>
                {instance.version && `${instance.version} · `}
                {instance.lastSeen ? (
                  <>
                    seen <Ago time={instance.lastSeen} />
                  </>
                ) : (
                  "no heartbeat"
                )}
              </small>
            </span>
            <StateBadge of={instance} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Rules({ node: { rules } }: { node: NodeDetails }) {
  if (!rules?.length) return null;
  return (
    <Section title="Rules">
      <table className="compact">
        <thead>
          <tr>
            {["Rule", "Passed", "Warned", "Failed"].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rules.map(({ name, passed, warned, failed }) => (
            <tr key={name}>
              <td>{name}</td>
              <td>{count(passed)}</td>
              <td data-tone={warned ? "warn" : undefined}>{count(warned)}</td>
              <td data-tone={failed ? "bad" : undefined}>{count(failed)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}

export function Tags({ tags = [], inherited = [] }: { tags?: string[]; inherited?: string[] }) {
  return tags.map((tag) => (
    <span key={tag} className="tag" title={inherited.includes(tag) ? "Flowed here from upstream" : undefined}>
      {tag}
    </span>
  ));
}

function About({ node }: { node: NodeDetails }) {
  return (
    <Section title="About">
      <Facts
        facts={{
          Namespace: node.namespace !== node.pipeline && node.namespace,
          Pipeline: node.pipeline && <Link href={address("/pipeline", { name: node.pipeline })}>{node.pipeline}</Link>,
          Owners: node.owners.join(", ") || <span className="muted">None declared</span>,
          Tags: node.tags.length > 0 && <Tags tags={node.tags} />,
          Partitions: node.partitions,
          "Also known as": node.aliases?.map(({ namespace, name }) => `${namespace} ${name}`).join("\n"),
          Changed: node.updatedAt && <Ago time={node.updatedAt} />,
          Retired: node.retiredAt && <Ago time={node.retiredAt} />,
        }}
      />
    </Section>
  );
}

function Columns({ id, columns, onColumn }: { id: string; columns: Column[]; onColumn(name: string): void }) {
  const [filter, setFilter] = useState("");
  if (columns.length === 0) {
    return (
      <Section title="Columns">
        <p className="muted">No service has declared its schema.</p>
      </Section>
    );
  }
  return (
    <Section title="Columns" aside={<Link href={nodeAddress(id, "schema")}>Versions</Link>}>
      {columns.length > 15 && <Filter label="Filter columns" value={filter} onChange={setFilter} />}
      <Paged items={columns.filter(({ name }) => contains(name, filter))}>
        {(shown) =>
          shown.map((column) => (
            <button
              key={column.name}
              type="button"
              className="row"
              title={[`${column.name}  ${column.type}`, column.description, "Follow this column"]
                .filter(Boolean)
                .join("\n")}
              onClick={() => onColumn(column.name)}
            >
              {column.key && <KeyRound size={11} role="img" aria-label="key" />}
              <span className="row-label">{column.name}</span>
              <Tags tags={column.tags} inherited={column.inheritedTags} />
              <span className="row-note code">{column.type}</span>
            </button>
          ))
        }
      </Paged>
    </Section>
  );
}

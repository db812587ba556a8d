import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Changes } from "../api/types";
import { Panel } from "../details/Panel";
import { changeTones } from "../lineage/draw";
import type { Status } from "../nodes/appearance";
import { Badge } from "../nodes/Badge";
import { NodeLink } from "../nodes/NodeLink";
import { Differences } from "../schema/Differences";
import { nodeAddress } from "../shell/address";
import { Paged } from "../shell/Paged";
import { label, moment } from "../text/format";

interface Entry extends Status {
  key: string;
  time: string;
  content: ReactNode;
}

function entriesOf({ edges, schemas, deployments }: Changes): Entry[] {
  return [
    ...edges.map(
      ({ time, change, from, to }): Entry => ({
        key: `${time} ${change} ${from.id} ${to.id}`,
        time,
        text: `Edge ${change}`,
        tone: changeTones[change],
        content: (
          <p className="change-ends">
            <NodeLink node={from} /> <ArrowRight size={13} role="img" aria-label="to" /> <NodeLink node={to} />
          </p>
        ),
      }),
    ),
    ...schemas.map(
      ({ time, dataset, version, differences }): Entry => ({
        key: `${dataset.id} ${version}`,
        time,
        text: `Schema version ${version}`,
        tone: "warn",
        content: (
          <>
            <NodeLink node={dataset} href={nodeAddress(dataset.id, "schema", { to: String(version) })} />
            <Differences differences={differences} />
          </>
        ),
      }),
    ),
    ...deployments.map(
      ({ time, change, service, host, version }, index): Entry => ({
        key: `${time} ${service.id} ${index}`,
        time,
        text: label(change),
        tone: change === "started" ? "info" : "neutral",
        content: (
          <p className="change-ends">
            <NodeLink node={service} /> <small>{[version, host && `on ${host}`].filter(Boolean).join(" ")}</small>
          </p>
        ),
      }),
    ),
  ].sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

export function ChangeList({ title, changes }: { title: string; changes: Changes }) {
  const entries = entriesOf(changes);
  return (
    <Panel name="Changes">
      <section>
        <h2>{title}</h2>
        {entries.length === 0 && <p className="description">Nothing changed in this period.</p>}
        {changes.truncated && (
          <p className="description">Only the newest are listed. Choose a shorter period for others.</p>
        )}
      </section>
      <Paged items={entries}>
        {(shown) => (
          <ol className="changes">
            {shown.map(({ key, time, text, tone, content }) => (
              <li key={key}>
                <p className="section-title">
                  <Badge text={text} tone={tone} />
                  <time dateTime={time}>{moment(time)}</time>
                </p>
                {content}
              </li>
            ))}
          </ol>
        )}
      </Paged>
    </Panel>
  );
}

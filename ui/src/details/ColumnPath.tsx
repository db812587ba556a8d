import { Radar } from "lucide-react";
import { Link } from "wouter";
import type { ColumnEdge, Node } from "../api/types";
import { columnName, decidesRows, effectOf } from "../lineage/draw";
import type { Scene } from "../lineage/scene";
import { lookOf } from "../nodes/appearance";
import { Badge } from "../nodes/Badge";
import { nodeAddress } from "../shell/address";
import { Paged } from "../shell/Paged";
import { label, plural } from "../text/format";
import { Panel, PanelName, Section } from "./Panel";

type Trace = NonNullable<Scene["trace"]>;

/** The edges reached from a column, one branch after the other. */
function reached({ node, column, edges }: Trace, forward: boolean): ColumnEdge[] {
  const found = new Set<ColumnEdge>();
  function visit(id: string, name: string) {
    for (const edge of edges) {
      const [from, to] = [
        [edge.from, edge.fromColumn],
        [edge.to, edge.toColumn],
      ] as const;
      const [near, far] = forward ? [from, to] : [to, from];
      if (near[0] === id && near[1] === name && !found.has(edge)) {
        found.add(edge);
        visit(far[0], far[1]);
      }
    }
  }
  visit(node, column);
  return [...found];
}

/** Every step of a column's path in full, from its sources to its ends. */
export function ColumnPath({ trace, nodes, onClose }: { trace: Trace; nodes: Node[]; onClose(): void }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const dataset = byId.get(trace.node);
  const steps = [...new Set([...reached(trace, false).reverse(), ...reached(trace, true), ...trace.edges])];
  const continues = (index: number) =>
    steps[index - 1]?.to === steps[index]?.from && steps[index - 1]?.toColumn === steps[index]?.fromColumn;
  const end = (id: string, column: string) => (
    <p className="step-end" title={`${byId.get(id)?.name} ${column}`}>
      <b>{columnName(column)}</b>
      <span className="clipped">{byId.get(id)?.name}</span>
    </p>
  );
  return (
    <Panel name="Column path" onClose={onClose}>
      <section>
        <PanelName look={dataset ? lookOf(dataset) : { hue: "dataset", glyph: "dataset" }} name={trace.column}>
          Column of {dataset?.name ?? "a dataset that has gone"}
        </PanelName>
        <div className="actions">
          <Link className="button" href={nodeAddress(trace.node, "impact", { column: trace.column })}>
            <Radar size={13} /> What it feeds
          </Link>
          <Link className="button" href={nodeAddress(trace.node, "impact", { column: trace.column, change: "drop" })}>
            What if it is dropped?
          </Link>
        </div>
      </section>
      <Section title="Path" aside={plural(steps.length, "step")}>
        {steps.length === 0 && (
          <p className="muted">{trace.problem ?? "No column is known to feed it, or to be fed by it."}</p>
        )}
        {trace.partial && (
          <p className="muted">The path is wider than what is drawn. “What it feeds” lists all of it.</p>
        )}
        <Paged items={steps}>
          {(shown) => (
            <ol className="steps">
              {shown.map((edge, index) => (
                <li
                  key={JSON.stringify(edge)}
                  data-certainty={edge.certainty}
                  data-continues={continues(index) || undefined}
                >
                  {!continues(index) && end(edge.from, edge.fromColumn)}
                  <div className="step-way">
                    <p>
                      <span className="clipped">{byId.get(edge.service)?.name}</span>
                      {effectOf(edge) && <span className="tag">{effectOf(edge)}</span>}
                      {edge.certainty !== "declared" && <Badge text={label(edge.certainty)} tone="warn" />}
                    </p>
                    {edge.expression && <p className="block code">{edge.expression}</p>}
                  </div>
                  {end(edge.to, decidesRows(edge) ? "which rows" : edge.toColumn)}
                </li>
              ))}
            </ol>
          )}
        </Paged>
      </Section>
    </Panel>
  );
}

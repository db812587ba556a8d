import { useMemo } from "react";
import type { Topology } from "../api/types";
import { Panel } from "../details/Panel";
import { Diagram } from "../diagram/Diagram";
import { LegendEntry } from "../diagram/Legend";
import { InternalTopics, useInternalTopics } from "../lineage/InternalTopics";
import { adjust, useViewState } from "../shell/address";
import { drawTopology } from "./draw";

export function TopologyView({ name, topology }: { name: string; topology: Topology }) {
  const internal = useInternalTopics();
  const asText = useViewState().one("text") === "true";
  const drawing = useMemo(() => drawTopology(topology, internal), [topology, internal]);
  const toggleText = () => adjust({ text: asText ? undefined : "true" });
  return (
    <div className="workspace">
      <Diagram
        drawing={drawing}
        name={`${name} topology`}
        gap={44}
        tools={
          <>
            <InternalTopics />
            <label className="button">
              <input type="checkbox" checked={asText} onChange={toggleText} />
              As text
            </label>
          </>
        }
        legend={
          drawing.links.some((link) => link.line) && <LegendEntry line="dashed">through an internal topic</LegendEntry>
        }
      />
      {asText && (
        <Panel name="Topology as text" onClose={toggleText}>
          <section>
            <h2>As Kafka Streams describes it</h2>
            <p className="block code">{topology.text}</p>
          </section>
        </Panel>
      )}
    </div>
  );
}

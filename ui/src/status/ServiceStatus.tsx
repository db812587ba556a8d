import type { NodeDetails } from "../api/types";
import { Facts, Section } from "../details/Panel";
import { bytes, duration, plural } from "../text/format";
import { Progress } from "./Progress";
import { useSteering } from "./Steering";

/** In a service's details: what it has left to do, and the buttons that steer it. */
export function ServiceStatus({ node }: { node: NodeDetails }) {
  const { buttons, report } = useSteering();
  const controls = !node.retiredAt && buttons(node);
  const behind = [
    node.lagMs !== undefined && duration(node.lagMs),
    node.lagRecords !== undefined && plural(node.lagRecords, "row"),
  ];
  const facts = {
    Lag: behind.filter(Boolean).join(", "),
    Snapshot: node.snapshot && <Progress {...node.snapshot} />,
    "Log retained": node.retainedLogBytes !== undefined && bytes(node.retainedLogBytes),
  };
  if (!controls && !node.retiredAt && !Object.values(facts).some(Boolean)) return null;
  return (
    <Section title="Status">
      <Facts facts={{ ...facts, State: node.retiredAt && "Retired" }} />
      {controls}
      {report}
    </Section>
  );
}

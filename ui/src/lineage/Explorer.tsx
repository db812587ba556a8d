import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Workflow, X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { navigate } from "wouter/use-browser-location";
import { live } from "../api/client";
import { ColumnPath } from "../details/ColumnPath";
import { Details } from "../details/Details";
import type { CardAction } from "../diagram/CardView";
import { Diagram } from "../diagram/Diagram";
import { LegendEntry } from "../diagram/Legend";
import { sendsHeartbeats } from "../nodes/appearance";
import { adjust, nodeAddress, toggled, useViewState } from "../shell/address";
import { Loaded, Notice } from "../shell/Loaded";
import { changeTones, draw, lines, otherColumns } from "./draw";
import { InternalTopics, useInternalTopics } from "./InternalTopics";
import { neighbours } from "./neighbourhood";
import { expansion, fetchScene, type Origin, type Period, type Scene, type SceneRequest } from "./scene";

interface Props {
  origin: Origin;
  name: string;
  period?: Period;
  /** Beside the graph while no card is selected. Without it, the node at the origin starts out selected. */
  side?: ReactNode;
}

/** How many neighbours one click on "+N" adds. */
const page = 20;

/** A graph whose cards open, expand and trace columns, with details beside it. */
export function Explorer(props: Props) {
  const { origin, period } = props;
  const state = useViewState();
  const [column, node] = [state.one("column"), state.one("of") ?? ("node" in origin ? origin.node : undefined)];
  const request: SceneRequest = {
    origin,
    ...period,
    internal: useInternalTopics(),
    expansions: state.all("more"),
    open: state.all("open"),
    trace: column && node ? { node, column } : undefined,
  };
  const query = useQuery({
    queryKey: ["scene", request],
    queryFn: () => fetchScene(request),
    placeholderData: keepPreviousData,
    ...live,
  });
  return (
    <Loaded query={query} what="the graph">
      {(scene) => <Workspace {...props} scene={scene} />}
    </Loaded>
  );
}

function Workspace({ origin, name, period, side, scene }: Props & { scene: Scene }) {
  const state = useViewState();
  const { graph, trace } = scene;
  const focus = "node" in origin ? origin.node : undefined;
  const selected = (state.one("select") ?? (side || trace ? undefined : focus)) || undefined;
  const drawing = useMemo(() => draw(scene, focus, selected), [scene, focus, selected]);
  const internal = useInternalTopics();

  function follow(id: string, column: string) {
    if (trace?.node === id && trace.column === column) unfollow();
    else adjust({ column, of: id === focus ? undefined : id, select: undefined });
  }

  function unfollow() {
    adjust({ column: undefined, of: undefined, select: undefined });
  }

  function onAction(id: string, action: CardAction) {
    if (action.type === "more") {
      const shown = neighbours(graph.edges, action.direction).get(id)?.length ?? 0;
      adjust({ more: [...state.all("more"), expansion(action.direction, id, shown + page)] });
    } else if (action.type === "toggle") adjust({ open: toggled(state.all("open"), id) });
    else if (action.type === "enter") navigate(nodeAddress(id));
    else if (action.type === "row" && action.row !== otherColumns) follow(id, action.row);
    else adjust({ select: id });
  }

  const tools = (
    <>
      {trace && (
        <button
          type="button"
          className="button accent"
          aria-label={`Stop following ${trace.column}`}
          onClick={unfollow}
        >
          <span className="clipped">Following {trace.column}</span>
          <X size={13} />
        </button>
      )}
      {(internal || graph.nodes.some(({ role }) => role === "streams")) && <InternalTopics />}
      {graph.truncated && (
        <p className="remark">Too large to draw whole. Double-click a card to see what is around it.</p>
      )}
    </>
  );

  return (
    <div className="workspace">
      {graph.nodes.length === 0 ? (
        <Notice icon={Workflow} title="Nothing to draw">
          No service had declared anything here {period?.at ? "at that time" : "yet"}.
        </Notice>
      ) : (
        <Diagram
          drawing={drawing}
          name={name}
          frame={JSON.stringify([trace?.node, trace?.column])}
          gap={trace || period || !graph.nodes.some(sendsHeartbeats) ? 48 : 72}
          onAction={onAction}
          tools={tools}
          legend={trace ? certainties : period && changes}
        />
      )}
      {selected ? (
        <Details
          key={selected}
          id={selected}
          at={period?.at}
          isFocus={selected === focus}
          onColumn={(column) => follow(selected, column)}
          onClose={() => adjust({ select: "" })}
        />
      ) : trace && state.one("select") !== "" ? (
        <ColumnPath trace={trace} nodes={graph.nodes} onClose={() => adjust({ select: "" })} />
      ) : (
        side
      )}
    </div>
  );
}

const certainties = (["declared", "inferred", "unknown"] as const).map((certainty) => (
  <LegendEntry key={certainty} tone="info" line={lines[certainty]}>
    {certainty}
  </LegendEntry>
));

const changes = (
  <>
    <LegendEntry tone={changeTones.added}>added</LegendEntry>
    <LegendEntry tone={changeTones.removed} line="dashed">
      removed
    </LegendEntry>
    <LegendEntry>unchanged</LegendEntry>
  </>
);

import "@xyflow/react/base.css";
import "./diagram.css";
import { replaceEqualDeep } from "@tanstack/react-query";
import { ReactFlow, ViewportPortal } from "@xyflow/react";
import { type ReactNode, useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Failure, Loading } from "../shell/Loaded";
import { ActionContext, type CardAction, type CardNode, CardView } from "./CardView";
import { Controls } from "./Controls";
import { minZoom } from "./camera";
import type { Drawing } from "./drawing";
import { Links } from "./Links";
import { type Placed, useLayout } from "./useLayout";

interface Props {
  drawing: Drawing;
  /** Names the picture, for screen readers and as a file. */
  name: string;
  /** When this changes, the view moves to show the cards that are not dimmed. Otherwise it stays. */
  frame?: string;
  /** Room between columns of cards. */
  gap: number;
  onAction?(card: string, action: CardAction): void;
  tools?: ReactNode;
  legend?: ReactNode;
}

const nodeTypes = { card: CardView };

/** Moving dots repaint the whole picture, so a large one goes without. */
const mostAnimatedCards = 60;

/** A drawing that can be panned, zoomed and saved. */
export function Diagram({ drawing, name, frame = "", gap, onAction, tools, legend }: Props) {
  const { placed, busy, error } = useLayout(drawing, frame, gap);
  const nodes = useNodes(placed);
  const container = useRef<HTMLElement>(null);
  const [ready, setReady] = useState(false);
  const touched = useRef<string>(undefined);
  const handler = useRef(onAction);
  useLayoutEffect(() => {
    handler.current = onAction;
  });
  const act = useCallback((card: string, action: CardAction) => {
    touched.current = action.type === "select" ? undefined : card;
    handler.current?.(card, action);
  }, []);

  return (
    <section ref={container} className="diagram" aria-label={`Diagram: ${name}`} aria-busy={busy || !ready}>
      {error ? (
        <Failure error={error} />
      ) : placed ? (
        <ActionContext value={act}>
          <ReactFlow
            nodes={nodes}
            nodeTypes={nodeTypes}
            aria-label="Cards and links"
            minZoom={minZoom}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            elementsSelectable={false}
            disableKeyboardA11y
            zoomOnDoubleClick={false}
            deleteKeyCode={null}
            selectionKeyCode={null}
            panActivationKeyCode={null}
            onInit={() => setReady(true)}
            onMoveStart={(event) => event && container.current?.classList.add("moving")}
            onMoveEnd={() => container.current?.classList.remove("moving")}
          >
            <ViewportPortal>
              <svg className="links" aria-hidden>
                <Links
                  links={placed.drawing.links}
                  routes={placed.layout.routes}
                  animate={nodes.length <= mostAnimatedCards}
                />
              </svg>
            </ViewportPortal>
            {ready && <Controls placed={placed} name={name} container={container} touched={touched} />}
          </ReactFlow>
        </ActionContext>
      ) : (
        <Loading what="the layout" />
      )}
      {tools && <div className="diagram-tools">{tools}</div>}
      {legend && <div className="diagram-legend">{legend}</div>}
    </section>
  );
}

/** React Flow's nodes, in reading order for the Tab key. One that has not changed keeps its identity. */
function useNodes(placed: Placed | undefined): CardNode[] {
  const previous = useRef<CardNode[]>([]);
  return useMemo(() => {
    const nodes = (placed?.drawing.cards ?? []).flatMap((card): CardNode[] => {
      const box = placed?.layout.boxes.get(card.id);
      if (!box) return [];
      const { x, y, width, height } = box;
      return [{ id: card.id, type: "card", data: { card }, position: { x, y }, width, height }];
    });
    nodes.sort((a, b) => a.position.x - b.position.x || a.position.y - b.position.y);
    previous.current = replaceEqualDeep(previous.current, nodes);
    return previous.current;
  }, [placed]);
}

import { useReactFlow } from "@xyflow/react";
import { Download, Minus, Plus, Scan } from "lucide-react";
import { type RefObject, useLayoutEffect, useRef } from "react";
import { following, framing, minZoom, readableZoom, revealing } from "./camera";
import { savePicture } from "./picture";
import type { Placed } from "./useLayout";

const steps: Record<string, [x: number, y: number]> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};

interface Props {
  placed: Placed;
  name: string;
  container: RefObject<HTMLElement | null>;
  touched: RefObject<string | undefined>;
}

/** Everything that moves the view: new layouts, buttons, keys and the keyboard's focus. */
export function Controls({ placed, name, container, touched }: Props) {
  const flow = useReactFlow();
  const shown = useRef<Placed>(undefined);
  const { cards } = placed.drawing;
  const { boxes } = placed.layout;

  function show(wanted: typeof cards, least: number) {
    const size = container.current?.getBoundingClientRect();
    const centre =
      wanted.find((card) => card.id === touched.current) ??
      wanted.find((card) => card.focus) ??
      wanted.find((card) => card.outline);
    const framed = wanted.flatMap((card) => boxes.get(card.id) ?? []);
    if (size && framed.length > 0) void flow.setViewport(framing(framed, centre && boxes.get(centre.id), size, least));
  }

  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = placed;
    if (before?.frame === placed.frame && before.layout === placed.layout) return;
    const anchors = [touched.current, cards.find((card) => card.focus)?.id, ...boxes.keys()];
    const anchor = anchors.find((id) => id !== undefined && boxes.has(id) && before?.layout.boxes.has(id)) ?? "";
    const [from, to] = [before?.layout.boxes.get(anchor), boxes.get(anchor)];
    if (from && to && before?.frame === placed.frame) {
      void flow.setViewport(following(flow.getViewport(), from, to));
    } else {
      const lit = cards.filter((card) => !card.dimmed);
      show(lit.length > 0 ? lit : cards, readableZoom);
    }
  });

  useLayoutEffect(() => {
    const element = container.current;
    if (!element) return;
    const listening = new AbortController();
    element.addEventListener(
      "keydown",
      (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
        const [step, view] = [steps[event.key], flow.getViewport()];
        if (step) void flow.setViewport({ ...view, x: view.x + step[0], y: view.y + step[1] });
        else if (event.key === "+" || event.key === "=") void flow.zoomIn();
        else if (event.key === "-") void flow.zoomOut();
        else if (event.key === "0") show(cards, minZoom);
        else return;
        event.preventDefault();
      },
      listening,
    );
    element.addEventListener(
      "focusin",
      ({ target }) => {
        if (!(target instanceof Element && target.matches(".card :focus-visible"))) return;
        // The browser has scrolled the target into view; the view moves instead.
        target.closest(".react-flow")?.scrollTo(0, 0);
        void flow.setViewport(
          revealing(flow.getViewport(), target.getBoundingClientRect(), element.getBoundingClientRect()),
        );
      },
      listening,
    );
    return () => listening.abort();
  });

  return (
    <div className="diagram-controls">
      <div className="button-group">
        <button type="button" className="button square" title="Zoom out" onClick={() => flow.zoomOut()}>
          <Minus size={14} />
        </button>
        <button type="button" className="button square" title="Zoom in" onClick={() => flow.zoomIn()}>
          <Plus size={14} />
        </button>
        <button type="button" className="button square" title="Show everything" onClick={() => show(cards, minZoom)}>
          <Scan size={14} />
        </button>
      </div>
      <div className="button-group">
        {(["svg", "png"] as const).map((format) => (
          <button
            key={format}
            type="button"
            className="button"
            aria-label={`Save as ${format.toUpperCase()}`}
            onClick={() => savePicture(placed, name, format)}
          >
            <Download size={13} />
            {format.toUpperCase()}
          </button>
        ))}
      </div>
    </div>
  );
}

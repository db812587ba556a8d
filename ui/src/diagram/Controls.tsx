import { useReactFlow } from "@xyflow/react";
import { Download, Minus, Plus, Scan } from "lucide-react";
import { type RefObject, useLayoutEffect, useRef } from "react";
import { following, framing, partZoom, readableZoom, revealing, zoomToFit } from "./camera";
import { type Card, headHeight } from "./drawing";
import { boundsOf, type Layout } from "./layout";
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
  /** The card whose click asked for the next layout. */
  touched: RefObject<string | undefined>;
}

/** Everything that moves the view: new layouts, buttons, keys and the keyboard's focus. */
export function Controls({ placed, name, container, touched }: Props) {
  const flow = useReactFlow();
  const shown = useRef<Placed>(undefined);
  const { cards } = placed.drawing;
  const { boxes } = placed.layout;

  const size = () => container.current?.getBoundingClientRect() ?? { width: 0, height: 0 };
  const boxesOf = (wanted: Card[]) => wanted.flatMap((card) => boxes.get(card.id) ?? []);

  function show(wanted: Card[], least: number) {
    const centre =
      wanted.find((card) => card.id === touched.current) ??
      wanted.find((card) => card.focus) ??
      wanted.find((card) => card.outline);
    void flow.setViewport(framing(boxesOf(wanted), centre && boxes.get(centre.id), size(), least));
  }

  /** After a new layout, the card that was clicked stays where it was, unless what it brought in would be off screen. */
  function follow(before: Layout) {
    const anchors = [touched.current, cards.find((card) => card.focus)?.id, ...boxes.keys()];
    const anchor = anchors.find((id) => id !== undefined && boxes.has(id) && before.boxes.has(id)) ?? "";
    const [from, to] = [before.boxes.get(anchor), boxes.get(anchor)];
    if (!from || !to) return show(cards, readableZoom);
    const view = following(flow.getViewport(), from, to);
    void flow.setViewport(view);
    const added = boxesOf(cards.filter((card) => !before.boxes.has(card.id)));
    if (anchor === touched.current && added.length > 0) {
      const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 250;
      const wider = revealing(revealing(view, boundsOf(added), size()), to, size());
      void flow.setViewport(wider, { duration, interpolate: "linear" });
    }
  }

  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = placed;
    if (before?.frame !== placed.frame) {
      const lit = cards.filter((card) => !card.dimmed);
      const allFit = zoomToFit(boundsOf(boxesOf(cards)), size()) >= partZoom;
      show(allFit || lit.length === 0 ? cards : lit, readableZoom);
      touched.current = undefined;
    } else if (before.layout !== placed.layout) {
      follow(before.layout);
      touched.current = undefined;
    } else {
      // The details that a selection opens may cover its card.
      const selected = cards.find((card) => card.selected)?.id ?? "";
      const box = before.drawing.cards.find((card) => card.selected)?.id !== selected && boxes.get(selected);
      if (box) void flow.setViewport(revealing(flow.getViewport(), { ...box, height: headHeight }, size()));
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
        else if (event.key === "0") show(cards, 0);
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
        const { x, y, width, height } = target.getBoundingClientRect();
        const view = flow.getViewport();
        const box = { ...flow.screenToFlowPosition({ x, y }), width: width / view.zoom, height: height / view.zoom };
        void flow.setViewport(revealing(view, box, size()));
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
        <button type="button" className="button square" title="Show everything" onClick={() => show(cards, 0)}>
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

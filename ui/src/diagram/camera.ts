import type { Viewport } from "@xyflow/react";
import { type Box, boundsOf } from "./layout";

export interface Size {
  width: number;
  height: number;
}

const margin = 36;

/** Below this, names cannot be read. */
export const readableZoom = 0.56;
/** For a picture that does not fit at a readable zoom anyway. */
export const partZoom = 0.75;
export const minZoom = 0.04;

/** Centres a span that fits. Of one that does not, shows the part around `wanted`, and no void beyond its ends. */
function offset(room: number, start: number, length: number, wanted: number): number {
  if (length <= room - 2 * margin + 1) return (room - length) / 2 - start;
  return Math.min(margin - start, Math.max(room - margin - start - length, room / 2 - wanted));
}

export function zoomToFit(box: Box, size: Size): number {
  return Math.min((size.width - 2 * margin) / box.width, (size.height - 2 * margin) / box.height);
}

/** Shows all of `boxes` if that takes no less zoom than `least`, or else their part around `centre` or the first. */
export function framing(boxes: Box[], centre: Box | undefined, size: Size, least: number): Viewport {
  const all = boundsOf(boxes);
  const fit = zoomToFit(all, size);
  const zoom = fit >= least ? Math.min(1.1, Math.max(minZoom, fit)) : partZoom;
  const { x, y, width, height } = centre ?? boxes.reduce((a, b) => ((a.x - b.x || a.y - b.y) <= 0 ? a : b));
  return {
    x: Math.round(offset(size.width, all.x * zoom, all.width * zoom, (x + width / 2) * zoom)),
    y: Math.round(offset(size.height, all.y * zoom, all.height * zoom, (y + height / 2) * zoom)),
    zoom,
  };
}

/** Keeps a card where it is on screen while a new layout moves it from `before` to `after`. */
export function following(view: Viewport, before: Box, after: Box): Viewport {
  return { ...view, x: view.x + (before.x - after.x) * view.zoom, y: view.y + (before.y - after.y) * view.zoom };
}

/** Moves as little as it takes to bring a box on screen. One too long for that is centred. */
export function revealing(view: Viewport, box: Box, size: Size): Viewport {
  function shift(start: number, length: number, room: number): number {
    if (length > room) return (room - length) / 2 - start;
    if (start < 0) return margin - start;
    return start + length > room ? room - margin - start - length : 0;
  }
  const { x, y, zoom } = view;
  return {
    x: x + shift(x + box.x * zoom, box.width * zoom, size.width),
    y: y + shift(y + box.y * zoom, box.height * zoom, size.height),
    zoom,
  };
}

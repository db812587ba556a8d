import type { Viewport } from "@xyflow/react";
import { type Box, boundsOf } from "./layout";

export interface Size {
  width: number;
  height: number;
}

const margin = 36;

/** Below this, names cannot be read. */
export const readableZoom = 0.66;
export const minZoom = 0.04;

/** Centres a span that fits. Of one that does not, shows the part around `wanted`, and no void beyond its ends. */
function offset(room: number, start: number, length: number, wanted: number): number {
  if (length <= room - 2 * margin + 1) return (room - length) / 2 - start;
  return Math.min(margin - start, Math.max(room - margin - start - length, room / 2 - wanted));
}

/** Shows all of `boxes` if that takes no less zoom than `least`, or else their part around `centre`. */
export function framing(boxes: Box[], centre: Box | undefined, size: Size, least: number): Viewport {
  const all = boundsOf(boxes);
  const fit = Math.min((size.width - 2 * margin) / all.width, (size.height - 2 * margin) / all.height);
  const zoom = Math.min(1.1, Math.max(least, fit));
  const { x, y, width, height } = centre ?? { ...all, width: 0, height: 0 };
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

/** Moves as little as it takes to bring a rectangle of the screen into a frame. */
export function revealing(view: Viewport, target: DOMRect, frame: DOMRect): Viewport {
  const shift = (before: number, after: number) => (before > 0 ? before + margin : after < 0 ? after - margin : 0);
  return {
    ...view,
    x: view.x + shift(frame.left - target.left, frame.right - target.right),
    y: view.y + shift(frame.top - target.top, frame.bottom - target.bottom),
  };
}

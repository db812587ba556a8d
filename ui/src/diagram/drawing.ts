import type { Status, Tone } from "../nodes/appearance";
import type { Look } from "../nodes/Tile";

export type Direction = "upstream" | "downstream";

export const directions: readonly Direction[] = ["upstream", "downstream"];

/** Cards and the links between them: what every picture in the UI is made of. Plain data, with no positions. */
export interface Drawing {
  cards: Card[];
  links: Link[];
}

export interface Card {
  id: string;
  look: Look;
  title: string;
  subtitle: string;
  status?: Status;
  rows: Row[];
  /** A button on the card that opens or closes its rows. */
  toggle?: { label: string; open: boolean };
  /** Live figures, under the card. */
  figures?: Status[];
  /** How many neighbours are not drawn. */
  more?: Partial<Record<Direction, number>>;
  focus?: boolean;
  selected?: boolean;
  dimmed?: boolean;
  /** For what is known only by observation, or internal. */
  dashed?: boolean;
  outline?: Tone;
}

export interface Row {
  id: string;
  label: string;
  /** At the far end of the row. Without `noteChars`, it must not change while the drawing is on screen. */
  note?: string;
  /** Room for a note that changes, such as a state. */
  noteChars?: number;
  tag?: string;
  tone?: Tone;
  key?: boolean;
  lit?: boolean;
  code?: boolean;
  /** What a click does. A row without it is only text. */
  hint?: string;
}

export interface Link {
  from: string;
  to: string;
  fromRow?: string;
  toRow?: string;
  arrows?: "back" | "both";
  line?: "dashed" | "dotted";
  tone?: Tone;
  dimmed?: boolean;
  flowing?: boolean;
  labels?: Status[];
}

export const headHeight = 54;
export const rowHeight = 24;
export const rowPadding = 4;

export function rowMiddle(index: number): number {
  return headHeight + rowPadding + (index + 0.5) * rowHeight;
}

export function heightOf(card: Card): number {
  return headHeight + (card.rows.length === 0 ? 0 : card.rows.length * rowHeight + 2 * rowPadding);
}

/** One link for each pair of ends; of several, the first counts. */
export function distinct(links: Link[]): Link[] {
  const seen = new Set<string>();
  return links.filter((link) => {
    const key = keyOf(link);
    return !seen.has(key) && seen.add(key);
  });
}

export function keyOf(link: Link): string {
  return JSON.stringify([link.from, link.fromRow, link.to, link.toRow]);
}

import type { Card } from "./drawing";

const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

export function textWidth(text: string, font: string): number {
  context.font = font;
  return context.measureText(text).width;
}

const fonts = {
  title: '600 14px "Inter Variable"',
  subtitle: '500 11.5px "Inter Variable"',
  row: '500 12px "Inter Variable"',
  code: '400 11px "JetBrains Mono Variable"',
};

/** Text measured in a stand-in font would not fit its card. If the fonts cannot be had, the stand-in is what shows. */
export const fontsLoaded = Promise.allSettled(Object.values(fonts).map((font) => document.fonts.load(font)));

export function widthOf(card: Card): number {
  const head = Math.max(textWidth(card.title, fonts.title), 34 + textWidth(card.subtitle, fonts.subtitle));
  const rows = card.rows.map(
    (row) =>
      30 +
      textWidth(row.label, row.code ? fonts.code : fonts.row) +
      (row.key || row.tone ? 18 : 0) +
      (row.tag ? 16 + textWidth(row.tag, fonts.subtitle) : 0) +
      (row.note ? 12 + textWidth(row.noteChars ? "0".repeat(row.noteChars) : row.note, fonts.code) : 0),
  );
  return Math.ceil(Math.min(Math.max(112, head + 26, ...rows), card.rows.length === 0 ? 280 : 340));
}

import ELK from "elkjs/lib/elk.bundled.js";
import { expect, test } from "vitest";
import { following, framing, partZoom, readableZoom } from "../../src/diagram/camera";
import { type Card, type Drawing, distinct, rowMiddle } from "../../src/diagram/drawing";
import { labelSpots } from "../../src/diagram/labels";
import { type Box, backLinks, layOut, shapeOf } from "../../src/diagram/layout";

function card(id: string, rows: string[] = []): Card {
  const look = { hue: "topic", glyph: "topic" } as const;
  return { id, look, title: id, subtitle: "", rows: rows.map((row) => ({ id: row, label: row })) };
}

function randomDrawing(seed: number): Drawing {
  let state = seed;
  const below = (bound: number) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const cards = Array.from({ length: 2 + below(14) }, (_, n) => card(`c${n}`, ["x", "y"].slice(below(3))));
  const links = Array.from({ length: below(25) }, () => ({
    from: `c${below(cards.length)}`,
    to: `c${below(cards.length)}`,
  }));
  return { cards, links: distinct(links.filter(({ from, to }) => from !== to)) };
}

const place = (drawing: Drawing) => layOut(new ELK(), drawing, () => 150, 72);
const apart = (a: Box, b: Box) => a.x + a.width <= b.x || a.y + a.height <= b.y;

test.each([1, 2, 3, 4, 5, 6, 7, 8])("random graph %i with cycles runs left to right without overlaps", async (seed) => {
  const drawing = randomDrawing(seed * 7919);
  const { boxes, routes } = await place(drawing);
  for (const a of boxes.values())
    for (const b of boxes.values()) expect(a === b || apart(a, b) || apart(b, a)).toBe(true);
  const back = backLinks(drawing);
  drawing.links.forEach((link, index) => {
    const [from, to] = [boxes.get(link.from), boxes.get(link.to)] as [Box, Box];
    expect(from.x < to.x).toBe(!back.has(link));
    const ends = back.has(link) ? [from.x, to.x + to.width] : [from.x + from.width, to.x];
    expect([routes[index]?.[0]?.x, routes[index]?.at(-1)?.x]).toEqual(ends);
  });
});

test("a link between rows starts and ends at those rows", async () => {
  const links = [{ from: "a", fromRow: "y", to: "b", toRow: "x" }];
  const { boxes, routes } = await place({ cards: [card("a", ["x", "y"]), card("b", ["x", "y"])], links });
  expect(routes[0]?.[0]?.y).toBe((boxes.get("a") as Box).y + rowMiddle(1));
  expect(routes[0]?.at(-1)?.y).toBe((boxes.get("b") as Box).y + rowMiddle(0));
});

test("a cycle of 20,000 cards is broken at one link", () => {
  const cards = Array.from({ length: 20_000 }, (_, n) => card(`c${n}`));
  const links = cards.map(({ id }, n) => ({ from: id, to: `c${(n + 1) % cards.length}` }));
  expect([...backLinks({ cards, links })]).toEqual([{ from: "c19999", to: "c0" }]);
});

test("live figures and the selection do not change a drawing's shape", () => {
  const status = { text: "Down", tone: "bad" } as const;
  const before = { cards: [card("a"), card("b")], links: [{ from: "a", to: "b" }] };
  const after = {
    cards: [{ ...card("a"), status, selected: true }, card("b")],
    links: [{ from: "a", to: "b", labels: [status] }],
  };
  expect(shapeOf(after)).toBe(shapeOf(before));
  expect(shapeOf({ ...before, cards: [card("a", ["x"]), card("b")] })).not.toBe(shapeOf(before));
});

test("of two labels for one spot, the one in trouble gets it", () => {
  const labels = [{ text: "1/s", tone: "neutral" } as const];
  const links = [{ from: "a", to: "b", labels }, { from: "c", to: "d", labels, tone: "warn" } as const];
  const route = [
    { x: 0, y: 0 },
    { x: 80, y: 0 },
  ];
  expect([...labelSpots(links, [route, route])]).toEqual([[links[1], { x: 40, y: 0 }]]);
});

test("a picture too large to read shows the part around its focus", () => {
  const boxes = [0, 5000, 10_000].map((x) => ({ x, y: 0, width: 100, height: 50 }));
  const view = framing(boxes, boxes[1], { width: 1000, height: 600 }, readableZoom);
  expect(view.zoom).toBe(partZoom);
  expect(view.x).toBe(Math.round(500 - 5050 * partZoom));
});

test("a card that a new layout moves stays where it is on screen", () => {
  const size = { width: 100, height: 50 };
  const view = following({ x: 10, y: 20, zoom: 0.5 }, { x: 0, y: 0, ...size }, { x: 200, y: -40, ...size });
  expect(view).toEqual({ x: -90, y: 40, zoom: 0.5 });
});

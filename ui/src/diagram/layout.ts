import type { ELK, ElkExtendedEdge, ElkNode, ElkPort } from "elkjs/lib/elk-api";
import { type Card, type Drawing, headHeight, heightOf, type Link, rowMiddle } from "./drawing";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Layout {
  boxes: Map<string, Box>;
  /** For each link of the drawing, in order, the points that it passes from start to end. */
  routes: Point[][];
}

/** All that a layout depends on. Rates, states and the selection are not part of it, so they never move a card. */
export function shapeOf({ cards, links }: Drawing): string {
  return JSON.stringify([
    cards.map((card) => [
      card.id,
      card.title,
      card.subtitle,
      card.rows.map((row) => [row.id, row.label, row.tag, row.noteChars ?? row.note]),
    ]),
    links.map((link) => [link.from, link.fromRow, link.to, link.toRow, link.arrows]),
  ]);
}

/** The links that close a cycle. Cards that nothing feeds are tried first, so that the flow starts at them. */
export function backLinks({ cards, links }: Drawing): Set<Link> {
  const outgoing = new Map<string, Link[]>(cards.map((card) => [card.id, []]));
  for (const link of links) outgoing.get(link.from)?.push(link);
  const fed = new Set(links.map((link) => link.to));
  const visits = new Map<string, "open" | "done">();
  const back = new Set<Link>();
  for (const { id } of [...cards.filter((card) => !fed.has(card.id)), ...cards]) {
    const path = visits.has(id) ? [] : [id];
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      visits.set(top, "open");
      const link = outgoing.get(top)?.shift();
      if (!link) visits.set(path.pop() ?? top, "done");
      else if (visits.get(link.to) === "open") back.add(link);
      else if (!visits.has(link.to)) path.push(link.to);
    }
  }
  return back;
}

/** A link that runs against the flow is laid out as if it ran with it, a little lower, so that both can be seen. */
const backOffset = 16;

export async function layOut(
  elk: ELK,
  drawing: Drawing,
  widthOf: (card: Card) => number,
  gap: number,
): Promise<Layout> {
  const nodes = new Map(
    drawing.cards.map((card, index) => {
      const node = {
        id: `n${index}`,
        width: widthOf(card),
        height: heightOf(card),
        ports: [] as ElkPort[],
        layoutOptions: { "elk.portConstraints": "FIXED_POS" },
      };
      return [card.id, { card, node }];
    }),
  );

  function port(cardId: string, rowId: string | undefined, side: "WEST" | "EAST", back: boolean): string {
    const entry = nodes.get(cardId);
    if (!entry) throw new Error(`A link ends at ${cardId}, which is not in the drawing.`);
    const { card, node } = entry;
    const row = card.rows.findIndex((each) => each.id === rowId);
    const y = row < 0 ? headHeight / 2 + (back ? backOffset : 0) : rowMiddle(row) + (back ? backOffset / 2 : 0);
    const id = `${node.id}-${side}-${y}`;
    if (!node.ports.some((each) => each.id === id)) {
      node.ports.push({ id, x: side === "WEST" ? 0 : node.width, y, layoutOptions: { "elk.port.side": side } });
    }
    return id;
  }

  const back = backLinks(drawing);
  const edges = drawing.links.map((link, index): ElkExtendedEdge => {
    const reversed = back.has(link);
    const against = reversed || link.arrows === "back";
    const { from, fromRow, to, toRow } = reversed
      ? { from: link.to, fromRow: link.toRow, to: link.from, toRow: link.fromRow }
      : link;
    return {
      id: `e${index}`,
      sources: [port(from, fromRow, "EAST", against)],
      targets: [port(to, toRow, "WEST", against)],
    };
  });

  const large = drawing.cards.length > 120;
  const result = await elk.layout<ElkNode>({
    id: "root",
    children: [...nodes.values()].map(({ node }) => node),
    edges,
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": "RIGHT",
      "elk.edgeRouting": "POLYLINE",
      "elk.separateConnectedComponents": "false",
      "elk.spacing.nodeNode": "38",
      "elk.spacing.edgeNode": "28",
      "elk.layered.spacing.nodeNodeBetweenLayers": String(gap),
      "elk.layered.spacing.edgeEdgeBetweenLayers": "2",
      "elk.spacing.edgeEdge": "22",
      "elk.layered.thoroughness": large ? "1" : "5",
      "elk.layered.nodePlacement.strategy": large ? "LINEAR_SEGMENTS" : "BRANDES_KOEPF",
      "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
      "elk.layered.considerModelOrder.strategy": large ? "NONE" : "NODES_AND_EDGES",
    },
  });

  return {
    boxes: new Map(
      drawing.cards.map((card, index) => {
        const { x = 0, y = 0, width = 0, height = 0 } = result.children?.[index] ?? {};
        return [card.id, { x: Math.round(x), y: Math.round(y), width, height }];
      }),
    ),
    routes: drawing.links.map((link, index) => {
      const section = result.edges?.[index]?.sections?.[0];
      const points = section ? [section.startPoint, ...(section.bendPoints ?? []), section.endPoint] : [];
      const rounded = points.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
      return back.has(link) ? rounded.reverse() : rounded;
    }),
  };
}

export function boundsOf(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

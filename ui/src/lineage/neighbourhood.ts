import type { Edge, Graph, GraphNode } from "../api/types";
import type { Direction } from "../diagram/drawing";

/** How many neighbours a node shows on one side until it is asked for more. */
export const fanOut = 8;

/** A button for one or two more neighbours would take as much room as it saves. */
export const spare = 2;

/** A reply, and the ids of its nodes that are worth drawing. */
export interface Part {
  reply: Graph;
  shown: Set<string>;
}

export function whole(reply: Graph): Part {
  return { reply, shown: new Set(reply.nodes.map((node) => node.id)) };
}

export function neighbours(edges: Edge[], direction: Direction): Map<string, string[]> {
  const result = new Map<string, string[]>();
  for (const { from, to } of edges) {
    const [near, far] = direction === "downstream" ? [from, to] : [to, from];
    const known = result.get(near);
    if (known) known.push(far);
    else result.set(near, [far]);
  }
  return result;
}

/** The part of a walk that stays readable: `first` neighbours of its start, and a few of every node after that. */
export function readable(reply: Graph, start: string, direction: Direction, first = fanOut, hops = Infinity): Part {
  const next = neighbours(reply.edges, direction);
  const distances = new Map([[start, 0]]);
  for (const [id, distance] of distances) {
    if (distance === hops) continue;
    const all = next.get(id) ?? [];
    const most = id === start ? first : fanOut;
    for (const other of all.length <= most + spare ? all : all.slice(0, most)) {
      if (!distances.has(other)) distances.set(other, distance + 1);
    }
  }
  const internal = new Set(reply.nodes.filter((node) => node.internal).map((node) => node.id));
  const owned = reply.edges.filter(({ from, to }) => internal.has(to) && distances.has(from)).map(({ to }) => to);
  return { reply, shown: new Set([...distances.keys(), ...owned]) };
}

/** All of a graph but the crowd around a dataset with very many readers, and what only that crowd touches. */
export function uncrowded(reply: Graph): Part {
  const next = neighbours(reply.edges, "downstream");
  const crowd = new Set(
    reply.nodes.flatMap(({ id, kind }) => {
      const readers = next.get(id) ?? [];
      return kind !== "service" && readers.length > 4 * fanOut ? readers.slice(fanOut) : [];
    }),
  );
  const { shown } = whole(reply);
  const crowded = ({ from, to }: Edge) => crowd.has(from) || crowd.has(to);
  for (const { from, to } of reply.edges.filter(crowded)) for (const id of [from, to]) shown.delete(id);
  for (const { from, to } of reply.edges.filter((edge) => !crowded(edge))) shown.add(from).add(to);
  return { reply, shown };
}

const sides = [
  ["upstream", "moreUpstream"],
  ["downstream", "moreDownstream"],
] as const;

/** One graph of all that the parts show. Each node counts the neighbours that no part shows. */
export function merge(parts: Part[]): Graph {
  const shown = new Set(parts.flatMap((part) => [...part.shown]));
  const nodes = new Map<string, GraphNode>();
  const edges = new Map<string, Edge>();
  for (const { reply } of parts) {
    for (const node of reply.nodes) if (shown.has(node.id) && !nodes.has(node.id)) nodes.set(node.id, { ...node });
    for (const edge of reply.edges) {
      if (shown.has(edge.from) && shown.has(edge.to)) edges.set(`${edge.from} ${edge.to}`, edge);
    }
  }
  for (const [direction, more] of sides) {
    const totals = new Map<string, number>();
    for (const { reply } of parts) {
      const inReply = neighbours(reply.edges, direction);
      for (const node of reply.nodes) {
        const total = (node[more] ?? 0) + (inReply.get(node.id)?.length ?? 0);
        totals.set(node.id, Math.max(total, totals.get(node.id) ?? 0));
      }
    }
    const drawn = neighbours([...edges.values()], direction);
    for (const node of nodes.values()) {
      node[more] = Math.max(0, (totals.get(node.id) ?? 0) - (drawn.get(node.id)?.length ?? 0));
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], truncated: false };
}

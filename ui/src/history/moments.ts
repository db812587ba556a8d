import type { Changes, Edge, Graph, GraphNode } from "../api/types";

/** The end of a time's second. What happens within one second, such as a pipeline's start, is one step. */
function secondOf(time: string): number {
  return Math.ceil((Date.parse(time) + 1) / 1000) * 1000;
}

/** The times at which the time control stops, oldest first: before the first change, then after each. */
export function momentsOf({ edges, schemas, deployments }: Changes): number[] {
  const after = [...new Set([...edges, ...schemas, ...deployments].map(({ time }) => secondOf(time)))];
  after.sort((a, b) => a - b);
  return after[0] === undefined ? [] : [after[0] - 2000, ...after];
}

/** Where a comparison starts unless the user chooses: just before the newest change to an edge. */
export function defaultSince(changes: Changes): number | undefined {
  const moments = momentsOf(changes);
  const newest = changes.edges[0];
  return newest ? moments[moments.indexOf(secondOf(newest.time)) - 1] : moments[0];
}

/** The edges that changed, by themselves. One that came and went within the period is left out. */
export function changedGraph({ edges, truncated }: Changes): Graph {
  const nodes = new Map<string, GraphNode>();
  const net = new Map<string, Edge>();
  for (const { from, to, change } of edges.toReversed()) {
    const key = `${from.id} ${to.id}`;
    if (!net.delete(key)) net.set(key, { from: from.id, to: to.id, change });
    nodes.set(from.id, from).set(to.id, to);
  }
  const ends = new Set([...net.values()].flatMap(({ from, to }) => [from, to]));
  return { nodes: [...nodes.values()].filter(({ id }) => ends.has(id)), edges: [...net.values()], truncated };
}

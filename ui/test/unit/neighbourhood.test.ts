import { expect, test } from "vitest";
import type { Graph, GraphNode } from "../../src/api/types";
import { fanOut, merge, readable } from "../../src/lineage/neighbourhood";

function reply(edges: string[], facts: Record<string, Partial<GraphNode>> = {}): Graph {
  const pairs = edges.map((edge) => edge.split(">") as [string, string]);
  return {
    nodes: [...new Set(pairs.flat())].map((id) => ({ id, kind: "topic", namespace: "n", name: id, ...facts[id] })),
    edges: pairs.map(([from, to]) => ({ from, to })),
    truncated: false,
  };
}

const readers = (count: number) => Array.from({ length: count }, (_, n) => [`hub>job${n}`, `job${n}>leaf${n}`]).flat();
const find = (graph: Graph, id: string) => graph.nodes.find((node) => node.id === id);

test("a hub shows a few readers with their outputs, and counts those that the reply and the picture leave out", () => {
  const graph = merge([readable(reply(readers(100), { hub: { moreDownstream: 4900 } }), "hub", "downstream")]);
  expect(graph.nodes).toHaveLength(1 + 2 * fanOut);
  expect(find(graph, "hub")?.moreDownstream).toBe(5000 - fanOut);
  expect(find(graph, "job0")?.moreDownstream).toBe(0);
});

test("two readers beyond the usual number are drawn rather than counted", () => {
  const graph = merge([readable(reply(readers(fanOut + 2)), "hub", "downstream")]);
  expect(find(graph, "hub")?.moreDownstream).toBe(0);
});

test("a neighbour that one walk left out and another shows is not counted", () => {
  const up = readable(reply(["a>b"], { b: { moreDownstream: 2 } }), "b", "upstream");
  const down = readable(reply(["b>c"], { b: { moreUpstream: 1, moreDownstream: 1 } }), "b", "downstream");
  expect(find(merge([up, down]), "b")).toMatchObject({ moreUpstream: 0, moreDownstream: 1 });
});

test("an expansion stops after its hops", () => {
  expect([...readable(reply(["a>b", "b>c", "c>d"]), "a", "downstream", 20, 2).shown]).toEqual(["a", "b", "c"]);
});

test("cycles end, and keep every edge", () => {
  const cycle = reply(["a>j", "j>b", "b>k", "k>a", "a>m", "m>a"]);
  const graph = merge([readable(cycle, "a", "upstream"), readable(cycle, "a", "downstream")]);
  expect(graph.nodes).toHaveLength(5);
  expect(graph.edges).toEqual(cycle.edges);
});

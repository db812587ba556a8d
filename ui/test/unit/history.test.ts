import { expect, test } from "vitest";
import type { Changes, Column, Node } from "../../src/api/types";
import { changedGraph, defaultSince, momentsOf } from "../../src/history/moments";
import { align } from "../../src/schema/align";

const node = (id: string): Node => ({ id, kind: "topic", namespace: "n", name: id });
const at = (time: string) => `2026-03-01T${time}Z`;

function changes(...edges: [time: string, change: "added" | "removed", from: string, to: string][]): Changes {
  return {
    edges: edges.map(([time, change, from, to]) => ({ time: at(time), change, from: node(from), to: node(to) })),
    schemas: [],
    deployments: [],
    truncated: false,
  };
}

test("changes within a second are one step, and the first step is before them all", () => {
  const all = changes(
    ["11:00:00", "added", "c", "d"],
    ["10:00:00.900", "added", "b", "c"],
    ["10:00:00.100", "added", "a", "b"],
  );
  expect(momentsOf(all)).toEqual(["09:59:59", "10:00:01", "11:00:01"].map((time) => Date.parse(at(time))));
  expect(defaultSince(all)).toBe(Date.parse(at("10:00:01")));
});

test("an edge that came and went within the period is no change", () => {
  const graph = changedGraph(
    changes(["12:00:00", "removed", "a", "b"], ["11:00:00", "removed", "c", "d"], ["10:00:00", "added", "a", "b"]),
  );
  expect(graph.edges).toEqual([{ from: "c", to: "d", change: "removed" }]);
  expect(graph.nodes.map(({ id }) => id)).toEqual(["c", "d"]);
});

test("two versions are paired by name, whatever their order", () => {
  const column = (name: string, type = "int", nullable = true): Column => ({ name, type, nullable, key: false });
  const pairs = align(
    [column("id"), column("amount"), column("note")],
    [column("day"), column("amount", "bigint", false), column("id")],
  );
  expect(pairs.map(({ before, after, changes }) => [before?.name, after?.name, changes])).toEqual([
    ["id", "id", []],
    ["amount", "amount", ["retyped", "nullability"]],
    ["note", undefined, ["removed"]],
    [undefined, "day", ["added"]],
  ]);
});

test("a column that kept its id was renamed", () => {
  const column = (name: string, id?: string): Column => ({ name, id, type: "int", nullable: true, key: false });
  const pairs = align([column("v", "2"), column("old")], [column("w", "2"), column("new")]);
  expect(pairs.map(({ changes }) => changes)).toEqual([["renamed"], ["removed"], ["added"]]);
});

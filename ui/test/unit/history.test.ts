import { expect, test } from "vitest";
import type { Changes, Column, Node, SchemaVersion } from "../../src/api/types";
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

function version(columns: string[], ...differences: SchemaVersion["differences"]): SchemaVersion {
  const column = (text: string): Column => {
    const [name = "", type = "int"] = text.split(" ");
    return { name, type, nullable: true, key: false };
  };
  return { version: 1, time: at("10:00:00"), columns: columns.map(column), differences };
}

test("versions are paired through the renames between them, and a column that returns is a new one", () => {
  const pairs = align([
    version(["id", "cust", "note"]),
    version(
      ["id", "client"],
      { change: "renamed", column: "client", before: "cust", after: "client" },
      { change: "removed", column: "note" },
    ),
    version(["id", "customer bigint", "note"], {
      change: "renamed",
      column: "customer",
      before: "client",
      after: "customer",
    }),
  ]);
  expect(pairs.map(({ before, after, changes }) => [before?.name, after?.name, changes])).toEqual([
    ["id", "id", []],
    ["cust", "customer", ["renamed", "retyped"]],
    ["note", undefined, ["removed"]],
    [undefined, "note", ["added"]],
  ]);
});

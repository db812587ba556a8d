import type { Column, Difference } from "../api/types";

export interface Pair {
  before?: Column;
  after?: Column;
  changes: Difference["change"][];
}

/** Pairs the columns of two versions by name, or else by id, in the earlier one's order, with the new columns last. */
export function align(earlier: Column[], later: Column[]): Pair[] {
  const unpaired = new Map(later.map((column) => [column.name, column]));
  const kept = new Set(earlier.map(({ name }) => name));
  const newNames = new Map(later.filter(({ id, name }) => id && !kept.has(name)).map((column) => [column.id, column]));
  const pairs = earlier.map((before): Pair => {
    const after = unpaired.get(before.name) ?? newNames.get(before.id);
    if (!after) return { before, changes: ["removed"] };
    unpaired.delete(after.name);
    const changes: Pair["changes"] = [];
    if (before.name !== after.name) changes.push("renamed");
    if (before.type !== after.type) changes.push("retyped");
    if (before.nullable !== after.nullable) changes.push("nullability");
    if (before.key !== after.key) changes.push("key");
    return { before, after, changes };
  });
  return [...pairs, ...[...unpaired.values()].map((after): Pair => ({ after, changes: ["added"] }))];
}

import type { Column, Difference, SchemaVersion } from "../api/types";

export interface Pair {
  before?: Column;
  after?: Column;
  changes: Difference["change"][];
}

/** What a column is called after `versions`, or nothing if one of them removes it. */
function laterName(name: string, versions: SchemaVersion[]): string | undefined {
  let current = name;
  for (const { differences } of versions) {
    const renamed = differences.find(({ change, before }) => change === "renamed" && before === current);
    if (renamed) current = renamed.after ?? renamed.column;
    else if (differences.some(({ change, column }) => change === "removed" && column === current)) return undefined;
  }
  return current;
}

/** Pairs the columns of the first and last of consecutive versions, following renames in between. */
export function align(versions: SchemaVersion[]): Pair[] {
  const later = new Map(versions.at(-1)?.columns.map((column) => [column.name, column]));
  const pairs = (versions[0]?.columns ?? []).map((before): Pair => {
    const name = laterName(before.name, versions.slice(1));
    const after = name === undefined ? undefined : later.get(name);
    if (!after) return { before, changes: ["removed"] };
    later.delete(after.name);
    const changes: Pair["changes"] = [];
    if (before.name !== after.name) changes.push("renamed");
    if (before.type !== after.type) changes.push("retyped");
    if (before.nullable !== after.nullable) changes.push("nullability");
    if (before.key !== after.key) changes.push("key");
    return { before, after, changes };
  });
  return [...pairs, ...[...later.values()].map((after): Pair => ({ after, changes: ["added"] }))];
}

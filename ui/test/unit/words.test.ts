import { expect, test } from "vitest";
import type { Node } from "../../src/api/types";
import { describe, lookOf, statusOf } from "../../src/nodes/appearance";
import { duration, lag, rate } from "../../src/text/format";

const node = (facts: Partial<Node>): Node => ({ id: "1", kind: "service", namespace: "n", name: "x", ...facts });

test.each<[Partial<Node>, string, string]>([
  [{ kind: "table", engine: "postgres" }, "PostgreSQL table", "postgres"],
  [{ kind: "table", engine: "oracle" }, "Oracle table", "table"],
  [{ kind: "dataset" }, "Dataset", "dataset"],
  [{ engine: "headwater", role: "rules" }, "Rule service", "rules"],
  [{ engine: "airflow", role: "task" }, "Airflow task", "airflow"],
  [{ engine: "dbt", role: "model" }, "dbt model", "service"],
  [{ engine: "constructor", role: "constructor" }, "Constructor constructor", "service"],
])("%o is a %s", (facts, words, glyph) => {
  expect([describe(node(facts)), lookOf(node(facts)).glyph]).toEqual([words, glyph]);
});

test("the worst news about a service comes first", () => {
  expect(statusOf({ state: "down", disagreeing: true })?.text).toBe("Down");
  expect(statusOf({ state: "running", disagreeing: true, lagMs: 60_000 })?.text).toBe("Disagreeing");
  expect(statusOf({ state: "running", lagMs: 60_000 })?.text).toBe("Lagging");
  expect(statusOf({ state: "unknown" })).toBeUndefined();
});

test("figures are short, and a small one is never shown as zero", () => {
  expect([0, 0.01, 12.34, 24_500].map(rate)).toEqual(["0/s", "<0.1/s", "12.3/s", "24.5K/s"]);
  expect([40, 59_000, 300_000, 7_200_000, 864e6].map(duration)).toEqual(["40 ms", "59 s", "5 min", "2 h", "10 days"]);
  expect([{}, { lagMs: 0 }, { lagMs: 0, lagRecords: 1200 }].map(lag)).toEqual([undefined, "none", "1.2K rec"]);
});

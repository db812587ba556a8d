import type { Node, State } from "../api/types";
import { isBehind, type Lag, label } from "../text/format";
import { isIcon, isLogo, type Look } from "./Tile";

export type Tone = "good" | "warn" | "bad" | "info" | "neutral";

export interface Status {
  text: string;
  tone: Tone;
}

const engines = new Map([
  ["postgres", "PostgreSQL"],
  ["mysql", "MySQL"],
  ["mariadb", "MariaDB"],
  ["sqlserver", "SQL Server"],
  ["mssql", "SQL Server"],
  ["bigquery", "BigQuery"],
  ["mongodb", "MongoDB"],
  ["clickhouse", "ClickHouse"],
  ["sqlite", "SQLite"],
  ["hdfs", "HDFS"],
  ["gs", "GCS"],
  ["dbt", "dbt"],
]);

const roles = new Map([
  ["producer", "Producer"],
  ["rules", "Rule service"],
  ["loader", "Loader"],
  ["feed", "Feed"],
  ["streams", "Streams app"],
  ["connector", "Kafka Connect"],
  ["client", "Kafka client"],
  ["consumer-group", "Consumer group"],
]);

export function engineName(engine: string): string {
  return engines.get(engine) ?? engine.split(/[-_]/).map(label).join(" ");
}

/** What a node is, in two or three words: "PostgreSQL table", "Rule service", "Airflow task". */
export function describe(node: Node): string {
  if (node.internal) return "Internal topic";
  if (node.engine === "feed") return "Table in a feed";
  const noun = node.kind === "service" ? (node.role ?? "service") : node.kind;
  const known = node.kind === "service" ? roles.get(noun) : undefined;
  return (
    known ??
    label(node.engine ? `${engineName(node.engine)} ${noun}` : noun)
      .replace(/^Dbt/, "dbt")
      .replace(/\bsql\b/, "SQL")
  );
}

/** Whether its edges may have figures. It goes by the role, so the room left for them never changes with the state. */
export function sendsHeartbeats({ role = "" }: Node): boolean {
  return roles.has(role);
}

export function lookOf({ kind, role, engine }: Node): Look {
  return { hue: kind, glyph: isIcon(role) ? role : engine === "feed" || isLogo(engine) ? engine : kind };
}

const tones: Record<Exclude<State, "unknown">, Tone> = {
  starting: "info",
  snapshotting: "info",
  running: "good",
  completed: "good",
  standby: "neutral",
  paused: "neutral",
  stopped: "neutral",
  failed: "bad",
  down: "bad",
};

export interface Stateful extends Lag {
  state?: State;
  disagreeing?: boolean;
}

/** The one thing most worth knowing about a service or an instance. */
export function statusOf(of: Stateful): Status | undefined {
  const state = of.state === undefined || of.state === "unknown" ? undefined : of.state;
  const plain = state && { text: label(state), tone: tones[state] };
  if (plain?.tone === "bad") return plain;
  if (of.disagreeing) return { text: "Disagreeing", tone: "warn" };
  if (state === "running" && isBehind(of)) return { text: "Lagging", tone: "warn" };
  return plain;
}

import { apiRoot, json } from "../api/client";

type Values = Record<string, string | null>;

export interface Verdict {
  rule: string;
  outcome: "PASS" | "WARN" | "FAIL";
  reason?: string;
  replaced: Values;
}

export interface TriedRow {
  change: string;
  fate: "passed" | "warned" | "filtered" | "quarantined" | "deleted";
  topic?: string;
  reason?: string;
  input: Values;
  output: Values;
  /** The input's name for each column of the output that continues one. */
  sources: Record<string, string>;
  audit?: { quality: number; verdicts: Verdict[] };
}

export interface Trial {
  columns: { name: string; type: string; expression?: string }[];
  rows: TriedRow[];
}

export interface Reply {
  inputs: { name: string; type: string }[];
  mistakes: { in?: "steps" | "sample"; line?: number; message: string }[];
  trial?: Trial;
}

export interface KnownService {
  name: string;
  from: string;
  to: string;
  steps: string;
}

async function ask<T extends object>(path: string, init: RequestInit): Promise<T> {
  const response = await fetch(`${apiRoot}/rules${path}`, init);
  const body = await response.json().catch(() => undefined);
  return json<T>(Promise.resolve({ data: body, error: body, response }));
}

/** The rule services in the server's own pipeline file. */
export function knownServices(): Promise<{ services: KnownService[] }> {
  return ask("", {});
}

export function tryRules(request: { topic: string; steps: string; sample: string }): Promise<Reply> {
  return ask("/try", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
}

/** The service as a pipeline file has it. */
export function asYaml({ name, from, to, steps }: KnownService): string {
  const indented = steps.trimEnd().replace(/^(?=.)/gm, "      ");
  return `rules:\n  ${name}:\n    from: ${from}\n    to: ${to}\n    steps:\n${indented}\n`;
}

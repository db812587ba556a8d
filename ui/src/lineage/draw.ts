import type { Certainty, ColumnEdge, Edge, GraphNode } from "../api/types";
import { type Card, type Drawing, distinct, type Link, type Row } from "../diagram/drawing";
import { describe, lookOf, type Status, statusOf } from "../nodes/appearance";
import { count, isBehind, label, lag, plural, rate } from "../text/format";
import type { Scene } from "./scene";

const mostRows = 30;

/** The id of the row that stands for the columns that an open card has no room for. */
export const otherColumns = "";

export const lines: Record<Certainty, Link["line"]> = { declared: undefined, inferred: "dashed", unknown: "dotted" };
export const changeTones = { added: "good", removed: "bad" } as const;

/** Whether an edge decides which rows pass, rather than what one column holds. */
export function decidesRows(edge: ColumnEdge): boolean {
  return edge.indirect === true && edge.toColumn === "*";
}

export function columnName(name: string): string {
  return name === "*" ? "any column" : name;
}

/** What a service does to a column on its way through. */
function expressionOf(edge: ColumnEdge): string {
  if (edge.expression) return edge.expression;
  if (edge.certainty !== "declared") return edge.certainty === "inferred" ? "same name" : "not known";
  if (edge.indirect) return "decides the rows";
  return edge.masking ? "masked" : `→ ${columnName(edge.toColumn)}`;
}

export function effectOf(edge: ColumnEdge): string | undefined {
  if (edge.masking) return "mask";
  return edge.indirect ? "condition" : undefined;
}

function columnRows(id: string, scene: Scene, lit: Set<string>): Row[] {
  const columns = scene.columns[id] ?? [];
  const open = scene.open.includes(id);
  const hint = "Follow this column";
  const rows: Row[] = columns
    .filter(({ name }, index) => lit.has(name) || (open && index < mostRows))
    .map(({ name, type, key, tags }) => ({
      id: name,
      label: name,
      note: type,
      key,
      tag: tags?.join(", "),
      lit: lit.has(name),
      hint,
    }));
  const others = columns.length - rows.length;
  for (const name of lit) {
    if (!rows.some((row) => row.id === name)) {
      rows.push({ id: name, label: columnName(name), lit: true, hint: name === "*" ? undefined : hint });
    }
  }
  if (open && others > 0) rows.push({ id: otherColumns, label: `${count(others)} more…`, hint: "List them all" });
  return rows;
}

function figuresOf(of: Edge | GraphNode): Status[] {
  const figures: Status[] = [];
  if (of.rate !== undefined) figures.push({ text: rate(of.rate), tone: "neutral" });
  if (of.lagMs || of.lagRecords) figures.push({ text: `lag ${lag(of)}`, tone: isBehind(of) ? "warn" : "neutral" });
  return figures;
}

function plainCard(node: GraphNode, compares: boolean): Card {
  const status = compares
    ? node.change && { text: label(node.change), tone: changeTones[node.change] }
    : statusOf(node);
  return {
    id: node.id,
    look: lookOf(node),
    title: node.name,
    subtitle: describe(node) + (node.observed ? ", observed" : ""),
    status,
    outline: node.change || status?.tone === "bad" || status?.tone === "warn" ? status?.tone : undefined,
    dashed: node.observed || node.internal,
    more: { upstream: node.moreUpstream, downstream: node.moreDownstream },
    rows: [],
  };
}

function plainLink(edge: Edge, compares: boolean): Link {
  const { from, to, change } = edge;
  if (compares)
    return { from, to, tone: change && changeTones[change], line: change === "removed" ? "dashed" : undefined };
  return {
    from,
    to,
    labels: figuresOf(edge),
    flowing: (edge.rate ?? 0) > 0,
    tone: isBehind(edge) ? "warn" : undefined,
  };
}

/** A column's path runs from row to row, through a row on each service that holds the expression. */
export function draw(scene: Scene, focus: string | undefined, selected: string | undefined): Drawing {
  const trace = scene.trace?.problem ? undefined : scene.trace;
  const lit = new Map<string, Set<string>>();
  const light = (id: string, column: string) => lit.set(id, (lit.get(id) ?? new Set<string>()).add(column));
  const steps = new Map<string, Map<string, Row>>();
  const path: Link[] = [];
  if (trace) light(trace.node, trace.column);
  // Conditions lead to the head of a card, so they come first and cross no other line.
  for (const edge of trace?.edges.toSorted((a, b) => Number(decidesRows(b)) - Number(decidesRows(a))) ?? []) {
    light(edge.from, edge.fromColumn);
    if (!decidesRows(edge)) light(edge.to, edge.toColumn);
    const text = expressionOf(edge);
    const id = JSON.stringify([edge.from, edge.toColumn, text, edge.certainty]);
    const row = { id, label: text, tag: effectOf(edge), code: true, lit: true };
    steps.set(edge.service, (steps.get(edge.service) ?? new Map<string, Row>()).set(id, row));
    const style = { tone: "info", line: lines[edge.certainty] } as const;
    path.push({ from: edge.from, fromRow: edge.fromColumn, to: edge.service, toRow: id, ...style });
    path.push({ from: edge.service, fromRow: id, to: edge.to, toRow: edge.toColumn, ...style });
  }

  const pairOf = ({ from, to }: Edge) => `${from} ${to}`;
  const withColumns = new Set(path.map(pairOf));
  for (const { from, to } of trace?.ways.filter((way) => !withColumns.has(pairOf(way))) ?? []) {
    const [fromRow, toRow] = [from, to].map((id) => lit.get(id)?.values().next().value);
    path.push({ from, fromRow, to, toRow, tone: "info", line: lines.unknown });
  }
  const onPath = new Set([trace?.node, ...path.flatMap(({ from, to }) => [from, to])]);

  // A service that reads several datasets has figures only for all of them together, so it shows them itself.
  const measured = new Set(scene.graph.edges.filter((edge) => edge.rate !== undefined).map((edge) => edge.to));
  const cards = scene.graph.nodes.map((node): Card => {
    const { id, columnCount } = node;
    return {
      ...plainCard(node, scene.compares),
      rows:
        node.kind === "service"
          ? [...(steps.get(id)?.values() ?? [])]
          : columnRows(id, scene, lit.get(id) ?? new Set()),
      toggle: columnCount ? { label: plural(columnCount, "column"), open: scene.open.includes(id) } : undefined,
      figures: node.kind === "service" && !scene.compares && (trace || !measured.has(id)) ? figuresOf(node) : undefined,
      focus: id === focus,
      selected: id === selected,
      dimmed: trace !== undefined && !onPath.has(id),
    };
  });
  const traced = new Set(path.map(pairOf));
  const links = scene.graph.edges
    .filter((edge) => !traced.has(pairOf(edge)))
    .map((edge): Link => {
      if (trace) return { from: edge.from, to: edge.to, dimmed: true };
      const link = plainLink(edge, scene.compares);
      const chosen = selected !== focus && (edge.from === selected || edge.to === selected);
      return chosen ? { ...link, tone: link.tone ?? "info" } : link;
    });
  return { cards, links: distinct([...path, ...links]) };
}

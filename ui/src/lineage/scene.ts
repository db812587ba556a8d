import { api, json, nodeQuery, queries, Refusal } from "../api/client";
import type { Column, ColumnEdge, Edge, Graph } from "../api/types";
import { type Direction, directions } from "../diagram/drawing";
import { fanOut, merge, type Part, readable, spare, uncrowded, whole } from "./neighbourhood";

export interface Period {
  at?: string;
  since?: string;
}

/** Where a graph starts: around a node, one pipeline, everything, or a graph that is already at hand. */
export type Origin = { node: string } | { pipeline: string | undefined } | { graph: Graph };

export interface Trace {
  node: string;
  column: string;
}

export interface SceneRequest extends Period {
  origin: Origin;
  internal: boolean;
  /** As `expansion` writes them. */
  expansions: string[];
  open: string[];
  trace?: Trace;
}

/** A graph with the columns and the column path that are drawn on it. */
export interface Scene {
  graph: Graph;
  /** Whether it compares two times. Colours then stand for changes, and not for how a service is doing. */
  compares: boolean;
  open: string[];
  columns: Record<string, Column[]>;
  trace?: Trace & {
    edges: ColumnEdge[];
    /** The edges between nodes that the column takes. Those to a plain producer or consumer have no column edge. */
    ways: Edge[];
    partial: boolean;
    problem?: string;
  };
}

const walkLimit = 200;
export const graphLimit = 400;
const mostTypedDatasets = 40;

export function expansion(direction: Direction, id: string, neighbours: number): string {
  return `${direction}.${neighbours}.${id}`;
}

function walk(id: string, { at, since, internal }: SceneRequest, query: WalkQuery): Promise<Graph> {
  return json(
    api.GET("/nodes/{id}/lineage", {
      params: { path: { id }, query: { at, since, internal, limit: walkLimit, fanout: fanOut + spare + 1, ...query } },
    }),
  );
}

interface WalkQuery {
  direction: Direction;
  depth?: number;
  limit?: number;
  fanout?: number;
  column?: string;
  filters?: boolean;
}

/** Each side is walked by itself, so that thousands of readers cannot crowd out the writers. */
function bothSides(id: string, request: SceneRequest, query: Partial<WalkQuery>): Promise<Part[]> {
  return Promise.all(
    directions.map(async (direction) => {
      // Where a column decides which rows pass is part of its path. What else decided its rows is not.
      const filters = query.column !== undefined && direction === "downstream";
      return readable(await walk(id, request, { ...query, direction, filters }), id, direction);
    }),
  );
}

/** An old link may name a node or column that has gone, which must not take the rest of the graph with it. */
function unlessGone(error: unknown): Refusal {
  if (error instanceof Refusal && (error.status === 404 || error.status === 400)) return error;
  throw error;
}

async function base(request: SceneRequest): Promise<Part[]> {
  const { origin, at, since, internal } = request;
  if ("node" in origin) return bothSides(origin.node, request, { depth: 2 });
  if ("graph" in origin) return [whole(origin.graph)];
  const query = { pipeline: origin.pipeline, at, since, internal, limit: graphLimit };
  const reply = await json(api.GET("/graph", { params: { query } }));
  return [since ? whole(reply) : uncrowded(reply)];
}

async function expanded(text: string, request: SceneRequest): Promise<{ id: string; part: Part }[]> {
  const [side, wanted, ...rest] = text.split(".");
  const [direction, first, id] = [directions.find((each) => each === side), Number(wanted), rest.join(".")];
  if (!direction || !id) return [];
  const reply = await walk(id, request, {
    direction,
    depth: 1,
    limit: walkLimit + 2 * first,
    fanout: first + spare + 1,
  }).catch(unlessGone);
  if (reply instanceof Refusal) return [];
  // The picture always ends at datasets.
  const hops = reply.nodes[0]?.kind === "service" ? 1 : 2;
  return [{ id, part: readable(reply, id, direction, first, hops) }];
}

export async function fetchScene(request: SceneRequest): Promise<Scene> {
  const { trace, open, at } = request;
  const [start, path, expansions] = await Promise.all([
    base(request),
    trace ? bothSides(trace.node, request, { column: trace.column }).catch(unlessGone) : [],
    Promise.all(request.expansions.map((text) => expanded(text, request))),
  ]);
  const pathParts = path instanceof Refusal ? [] : path;
  const parts = [...start, ...pathParts];
  for (const { id, part } of expansions.flat()) {
    if (parts.some(({ shown }) => shown.has(id))) parts.push(part);
  }
  const graph = { ...merge(parts), truncated: !("node" in request.origin) && start[0]?.reply.truncated === true };
  const shown = new Set(graph.nodes.map((node) => node.id));

  const all = new Map(pathParts.flatMap(({ reply }) => reply.columnEdges ?? []).map((e) => [JSON.stringify(e), e]));
  const edges = [...all.values()].filter((edge) => [edge.from, edge.service, edge.to].every((id) => shown.has(id)));
  const onPath = new Set([...(trace ? [trace.node] : []), ...edges.flatMap((edge) => [edge.from, edge.to])]);
  const typed = new Set([...open, ...[...onPath].slice(0, mostTypedDatasets)].filter((id) => shown.has(id)));
  const columns = await Promise.all(
    [...typed].map(async (id) => {
      const node = await queries.fetchQuery({ ...nodeQuery(id, at), staleTime: 10_000 }).catch(unlessGone);
      return [id, node instanceof Refusal ? [] : (node.columns ?? [])] as const;
    }),
  );
  return {
    graph,
    compares: request.since !== undefined,
    open,
    columns: Object.fromEntries(columns),
    trace: trace && {
      ...trace,
      edges,
      ways: merge(pathParts).edges,
      partial: edges.length < all.size || pathParts.some(({ reply }) => reply.truncated),
      problem: path instanceof Refusal ? path.message : undefined,
    },
  };
}

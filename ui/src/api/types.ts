// `npm run types` writes this file from the server's OpenAPI document.
import type { components } from "../../target/openapi";

export type { paths } from "../../target/openapi";

type Schemas = components["schemas"];

export type Affected = Schemas["Affected"];
export type Certainty = Schemas["Certainty"];
export type Changes = Schemas["Changes"];
export type Column = Schemas["Column"];
export type ColumnEdge = Schemas["ColumnEdge"];
export type Difference = Schemas["Difference"];
export type Edge = Schemas["Edge"];
export type Feed = Schemas["Feed"];
export type Graph = Schemas["Graph"];
export type GraphNode = Schemas["GraphNode"];
export type Impact = Schemas["Impact"];
export type Instance = Schemas["Instance"];
export type Landscape = Schemas["Landscape"];
export type Node = Schemas["Node"];
export type NodeDetails = Schemas["NodeDetails"];
export type Overview = Schemas["Overview"];
export type Problem = Schemas["Problem"];
export type Right = Session["rights"][number];
export type RuleService = Schemas["RuleServices"]["services"][number];
export type RuleVerdict = Schemas["RuleVerdict"];
export type SchemaVersion = Schemas["SchemaVersions"]["versions"][number];
export type SearchResult = Schemas["SearchResults"]["results"][number];
export type Service = Schemas["Services"]["services"][number];
export type Session = Schemas["Session"];
export type SnapshotProgress = Schemas["SnapshotProgress"];
export type State = Schemas["State"];
export type Topology = Schemas["Topology"];
export type Trace = Schemas["Trace"];
export type TraceCell = Schemas["TraceCell"];
export type TracedChange = Schemas["TracedChange"];
export type TraceOutcome = Schemas["TraceOutcome"];
export type TraceStep = Schemas["TraceStep"];
export type Trial = Schemas["Trial"];
export type TriedRow = Trial["rows"][number];
export type Verdict = Schemas["Verdict"];

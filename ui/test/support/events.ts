import { randomUUID } from "node:crypto";

const producer = "urn:headwater:ui-tests";
const facet = (body: object) => ({ _producer: producer, _schemaURL: `${producer}:facet`, ...body });

export interface Dataset {
  namespace: string;
  name: string;
  /** Each a name, a space and a type. The first is the key. */
  columns?: string[];
  pii?: string;
}

export const topic = (name: string, columns?: string[]): Dataset => ({
  namespace: "kafka://broker.test:9092",
  name,
  columns,
});

const nameOf = (column: string) => column.slice(0, column.indexOf(" "));

function dataset({ namespace, name, columns, pii }: Dataset, more: object = {}) {
  const fields = columns?.map((column, index) => ({
    name: nameOf(column),
    type: column.slice(column.indexOf(" ") + 1),
    key: index === 0,
    nullable: index > 0,
  }));
  const tags = pii && facet({ tags: [{ key: "pii", value: "true", field: pii }] });
  return { namespace, name, facets: { schema: fields && facet({ fields }), tags, ...more } };
}

function event(time: number, run: object, job: object, inputs: object[], outputs: object[]) {
  const schemaURL = "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent";
  return {
    eventType: "RUNNING",
    eventTime: new Date(time).toISOString(),
    producer,
    schemaURL,
    run,
    job,
    inputs,
    outputs,
  };
}

/** A run of a job of another OpenLineage emitter. */
export function run(namespace: string, name: string, inputs: Dataset[], outputs: Dataset[], time = Date.now()) {
  const jobType = facet({ processingType: "BATCH", integration: "AIRFLOW", jobType: "TASK" });
  const [from, to] = [inputs.map((each) => dataset(each)), outputs.map((each) => dataset(each))];
  return {
    ...event(time, { runId: randomUUID() }, { namespace, name, facets: { jobType } }, from, to),
    eventType: "COMPLETE",
  };
}

export interface Flow {
  from: Dataset;
  to: Dataset;
  /** By output column. Every other column is copied from the one with its name. Without it, edges are inferred. */
  expressions?: Record<string, string>;
}

export interface Service {
  name: string;
  kind: string;
  host: string;
  id: string;
  flows: Flow[];
  owner?: string;
  topology?: object;
}

function columnLineage({ from, to, expressions = {} }: Flow) {
  const fields = (to.columns ?? []).map(nameOf).map((field) => {
    const description = expressions[field];
    const subtype = description ? "TRANSFORMATION" : "IDENTITY";
    const transformations = [
      { type: "DIRECT", subtype, description, masking: description?.startsWith("hash") ?? false },
    ];
    return [field, { inputFields: [{ namespace: from.namespace, name: from.name, field, transformations }] }];
  });
  return facet({ fields: Object.fromEntries(fields) });
}

const namespace = "library";
const instanceOf = ({ id, host }: Service) => ({ id, host, pid: 1, version: "1.4.2", startedAt: 0 });

/** What one of Headwater's own services says of itself, as docs/metadata.md has it. */
export function declaration(service: Service, time: number, firstSequence = 1) {
  const { name, kind, id, flows, owner, topology } = service;
  const runOf = (index: number, says: object) => ({
    runId: id,
    facets: {
      headwater_declaration: facet({ formatVersion: 1, kind, sequence: firstSequence + index, ...says }),
      headwater_instance: facet({ ...instanceOf(service), startedAt: time }),
    },
  });
  const jobType = facet({ processingType: "STREAMING", integration: "HEADWATER", jobType: "JOB" });
  const about = {
    ownership: owner && facet({ owners: [{ name: owner }] }),
    headwater_topology: topology && facet(topology),
  };
  const ids = flows.map((flow) => flow.to.name);
  return [
    ...flows.map((flow, index) =>
      event(
        time + index,
        runOf(index, { says: "flow", flow: { id: ids[index], certainty: flow.expressions ? "declared" : "inferred" } }),
        { namespace, name, facets: { jobType } },
        [dataset(flow.from)],
        [dataset(flow.to, flow.expressions && { columnLineage: columnLineage(flow) })],
      ),
    ),
    event(
      time + flows.length,
      runOf(flows.length, { says: "list", held: ids, all: ids }),
      { namespace, name, facets: { jobType, ...about } },
      flows.map(({ from }) => ({ namespace: from.namespace, name: from.name })),
      flows.map(({ to }) => ({ namespace: to.namespace, name: to.name })),
    ),
  ];
}

/** A heartbeat that stays valid for as long as the tests run. */
export function heartbeat(service: Service, facts: object = {}) {
  const { name, kind } = service;
  const status = { time: Date.now(), heartbeatMillis: 3_600_000, state: "running", rows: 1000, rowsPerSecond: 25 };
  return {
    formatVersion: 1,
    namespace,
    name,
    kind,
    instance: instanceOf(service),
    ...status,
    snapshots: [],
    counters: {},
    ...facts,
  };
}

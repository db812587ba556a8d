import { type Dataset, declaration, heartbeat, run, type Service, topic } from "./events";
import { ask, beat, ingest, type Server, until } from "./server";

// A lending library's pipeline, and beside it some graphs that are hard to draw.

const loanColumns = ["id bigint", "branch varchar(8)", "email varchar(80)", "fee numeric(6,2)"];
const memberColumns = ["id bigint", "joined date"];
const source = (name: string, columns: string[]): Dataset => ({ namespace: "postgres://pg.test:5432", name, columns });
const target = (name: string, columns: string[]): Dataset => ({
  namespace: "mysql://archive.test:3306",
  name,
  columns,
});
const [loans, cleanLoans] = [topic("loans", loanColumns), topic("loans_clean", loanColumns)];
const members = topic("members", memberColumns);
const archivedLoans = target("archive.loans", loanColumns);
const archivedMembers = target("archive.members", memberColumns);
const id = (n: number) => `00000000-0000-4000-8000-00000000000${n}`;

const producer: Service = {
  name: "library-producer",
  kind: "producer",
  host: "etl1",
  id: id(1),
  flows: [
    { from: { ...source("library.public.loans", loanColumns), pii: "email" }, to: loans, expressions: {} },
    { from: source("library.public.members", memberColumns), to: members, expressions: {} },
  ],
};

export const rules: Service = {
  name: "loan-rules",
  kind: "rules",
  host: "etl1",
  id: id(2),
  flows: [{ from: loans, to: cleanLoans, expressions: { branch: "upper(trim(branch))", email: "hash(email)" } }],
};

export const ruleCounters = { "check.fee is not negative.failed": 3 };

const loader = (loanTable: Dataset): Service => ({
  name: "archive-loader",
  kind: "loader",
  host: "etl2",
  id: id(3),
  owner: "team:archive",
  flows: [
    { from: cleanLoans, to: loanTable, expressions: {} },
    { from: members, to: archivedMembers, expressions: {} },
  ],
});

const description = `Topologies:
   Sub-topology: 0
    Source: read-loans (topics: [loans_clean])
      --> by-branch
    Sink: by-branch (topic: totals-repartition)
      <-- read-loans

  Sub-topology: 1
    Source: read-by-branch (topics: [totals-repartition])
      --> add-up
    Processor: add-up (stores: [totals])
      --> write-fines
      <-- read-by-branch
    Sink: write-fines (topic: fines)
      <-- add-up
`;

const fines: Service = {
  name: "fines-app",
  kind: "streams",
  host: "apps1",
  id: id(4),
  owner: "team:billing",
  flows: [{ from: cleanLoans, to: topic("fines", ["branch string", "total decimal(9,2)"]) }],
  topology: {
    description,
    stores: [{ name: "totals", global: false }],
    internalTopics: ["fines-app-totals-repartition", "fines-app-totals-changelog"],
    patterns: [],
    dynamicSinks: [],
  },
};

export const oddName = `<img src=x onerror="document.title='run'"> & "ü" 100%20/?#😀`;
export const oddColumn = "<b>a%20b&c=d</b>";
export const readerCount = 5000;

export async function fill(server: Server): Promise<void> {
  const hoursAgo = (hours: number) => Date.now() - hours * 3_600_000;
  const report = { namespace: "s3://reports.test", name: "monthly/loans" };
  const [ping, pong, hub] = [topic("ping"), topic("pong"), topic("hub")];
  const narrowLoans = target("archive.loans", [...loanColumns.slice(0, 3), "fee numeric(4,2)"]);
  const readers = Array.from({ length: readerCount }, (_, n) =>
    run("crowd", `reader-${n}`, [hub], [topic(`leaf-${n}`)], hoursAgo(9)),
  );
  await ingest(server, [
    ...readers,
    run("crowd", "hub-writer", [], [hub], hoursAgo(9)),
    run("loops", "serve", [ping], [pong], hoursAgo(9)),
    run("loops", "return", [pong], [ping], hoursAgo(9)),
    run("loops", "bounce", [ping], [ping], hoursAgo(9)),
    run(oddName, `job ${oddName}`, [topic(oddName, [`${oddColumn} <i>text</i>`])], [topic("plain")], hoursAgo(9)),
    ...[producer, rules, loader(narrowLoans), fines].flatMap((service) => declaration(service, hoursAgo(5))),
    ...declaration(loader(archivedLoans), hoursAgo(3), 10),
    run("reports", "monthly-report", [{ ...archivedMembers, columns: undefined }], [report], hoursAgo(4)),
    run("reports", "monthly-report", [{ ...archivedLoans, columns: undefined }], [report], hoursAgo(2)),
  ]);
  await beat(server, [
    heartbeat(producer, {
      retainedLogBytes: 1.5 * 2 ** 30,
      snapshots: [{ table: "public.loans", rows: 250, estimatedRows: 1000, done: false }],
    }),
    heartbeat(rules, { counters: ruleCounters }),
    heartbeat(loader(archivedLoans), {
      lagRows: 52_000,
      lagMillis: 300_000,
      error: "The archive refused a connection",
    }),
    heartbeat(fines, { time: hoursAgo(1), heartbeatMillis: 1 }),
  ]);
  await until("the estate to be folded", async () => {
    const { counts, attention } = await ask(server, "/overview");
    const reasons = attention.map(({ reason }: { reason: string }) => reason);
    return counts.services === readerCount + 10 && reasons.includes("down") && reasons.includes("lagging");
  });
}

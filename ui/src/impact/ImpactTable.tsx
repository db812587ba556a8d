import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import type { Affected, Certainty, Impact, Verdict } from "../api/types";
import { describe, type Status } from "../nodes/appearance";
import { Badge } from "../nodes/Badge";
import { NodeLink } from "../nodes/NodeLink";
import { adjust, nodeAddress, useViewState } from "../shell/address";
import { Paged } from "../shell/Paged";
import { Stats } from "../shell/Stats";
import { byName, contains } from "../text/format";

const verdicts: Record<Verdict, Status> = {
  breaks: { text: "Breaks", tone: "bad" },
  unknown: { text: "Cannot be known", tone: "warn" },
  adapts: { text: "Adapts", tone: "good" },
};

const certainties: Record<Certainty, Status> = {
  declared: { text: "Affected", tone: "info" },
  inferred: { text: "May be: inferred", tone: "warn" },
  unknown: { text: "May be: unknown", tone: "warn" },
};

interface Field {
  name: string;
  order(row: Affected): string;
  cell?(row: Affected): ReactNode;
}

const fields: Field[] = [
  {
    name: "Name",
    order: (row) => row.name,
    cell: (row) => (
      <NodeLink node={row} href={nodeAddress(row.id, "", { column: row.column === "*" ? undefined : row.column })} />
    ),
  },
  { name: "Column", order: (row) => row.column ?? "" },
  {
    name: "Verdict",
    order: (row) => (row.verdict ? String(Object.keys(verdicts).indexOf(row.verdict)) : ""),
    cell: (row) => row.verdict && <Badge {...verdicts[row.verdict]} />,
  },
  { name: "Kind", order: describe },
  { name: "Distance", order: (row) => String(row.distance) },
  { name: "Certainty", order: (row) => row.certainty, cell: (row) => <Badge {...certainties[row.certainty]} /> },
  { name: "Owners", order: (row) => row.owners.join(", ") },
  { name: "Reason", order: (row) => row.reason ?? "" },
];

function summary({ affected, verdict }: Impact): Record<string, number> {
  const nodes = (test: (row: Affected) => boolean) => new Set(affected.filter(test).map((row) => row.id)).size;
  return {
    Services: nodes((row) => row.kind === "service"),
    Datasets: nodes((row) => row.kind !== "service"),
    Owners: new Set(affected.flatMap((row) => row.owners)).size,
    ...(verdict && {
      "Would break": nodes((row) => row.verdict === "breaks"),
      "Cannot be known": nodes((row) => row.verdict === "unknown"),
    }),
  };
}

export function ImpactTable({ impact, filter }: { impact: Impact; filter: string }) {
  const state = useViewState();
  const sort = state.one("sort") ?? "Distance";
  const descending = state.one("order") === "descending";
  const wanted = useDeferredValue(filter);
  const shownFields = useMemo(() => fields.filter((field) => impact.affected.some(field.order)), [impact]);
  const stats = useMemo(() => summary(impact), [impact]);
  const sorted = useMemo(() => {
    const order = fields.find(({ name }) => name === sort)?.order ?? (() => "");
    return impact.affected
      .map((row) => ({ row, key: order(row) }))
      .sort((a, b) => (descending ? -1 : 1) * byName(a.key, b.key))
      .map(({ row }) => row);
  }, [impact, sort, descending]);
  const rows = useMemo(
    () => sorted.filter((row) => [row.name, row.column ?? "", ...row.owners].some((text) => contains(text, wanted))),
    [sorted, wanted],
  );
  const Arrow = descending ? ArrowDown : ArrowUp;
  return (
    <>
      <Stats values={stats} alarming="Would break" />
      <Paged items={rows}>
        {(shown) => (
          <div className="sheet scrolls">
            <table aria-label="What is affected">
              <thead>
                <tr>
                  {shownFields.map(({ name }) => (
                    <th key={name} aria-sort={name !== sort ? undefined : descending ? "descending" : "ascending"}>
                      <button
                        type="button"
                        onClick={() =>
                          adjust({ sort: name, order: name === sort && !descending ? "descending" : undefined })
                        }
                      >
                        {name}
                        {name === sort && <Arrow size={12} />}
                      </button>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {shown.map((row) => (
                  <tr key={`${row.id} ${row.column}`}>
                    {shownFields.map(({ name, order, cell = order }) => (
                      <td key={name} className={name === "Reason" ? "prose" : undefined}>
                        {cell(row)}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
            {shown.length === 0 && <p className="sheet-empty">No name, column or owner contains “{wanted}”.</p>}
          </div>
        )}
      </Paged>
    </>
  );
}

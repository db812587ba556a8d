import { Inbox } from "lucide-react";
import type { Trial, TriedRow } from "../api/types";
import type { Status } from "../nodes/appearance";
import { Badge } from "../nodes/Badge";
import { Notice } from "../shell/Loaded";
import { Stats } from "../shell/Stats";

const fates: Record<TriedRow["fate"], Status> = {
  passed: { text: "Passed", tone: "good" },
  warned: { text: "Warned", tone: "warn" },
  filtered: { text: "Filtered", tone: "neutral" },
  quarantined: { text: "Quarantined", tone: "bad" },
  deleted: { text: "Delete", tone: "info" },
};

/** Each record's output, with the input beside each value that the steps have changed. */
export function Results({ trial: { columns, rows } }: { trial: Trial }) {
  if (rows.length === 0) {
    return (
      <Notice icon={Inbox} title="The topic has no rows">
        The steps fit its columns. Write rows of your own to see what becomes of them.
      </Notice>
    );
  }
  const counted = (["passed", "warned", "filtered", "quarantined"] as const).map((fate) => [
    fates[fate].text,
    rows.filter((row) => row.fate === fate).length,
  ]);
  const numbered = rows.map((row, number) => ({ row, number })).reverse();
  return (
    <>
      <Stats values={Object.fromEntries(counted)} alarming="Quarantined" />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      <div className="sheet scrolls" tabIndex={0}>
        <table className="trial">
          <thead>
            <tr>
              <th>Verdict</th>
              {columns.map(({ name, type, expression }) => (
                <th key={name} title={expression}>
                  {name} <small className="code">{type}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {numbered.map(({ row, number }) => (
              <tr key={number}>
                <Verdicts row={row} />
                {columns.map(({ name }) => (
                  <Cell key={name} row={row} column={name} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function Verdicts({ row }: { row: TriedRow }) {
  const flaws = row.audit?.verdicts.filter(({ outcome }) => outcome !== "PASS") ?? [];
  const routed = (row.fate === "passed" || row.fate === "warned") && row.topic !== "output";
  return (
    <td className="prose">
      <Badge {...fates[row.fate]} /> {row.audit && row.fate !== "filtered" && `quality ${row.audit.quality}`}
      {routed && `, to ${row.topic}`}
      {row.fate === "filtered" && <small>{row.reason}</small>}
      {flaws.map(({ rule, reason }) => (
        <small key={rule}>
          {rule}: {reason}
        </small>
      ))}
    </td>
  );
}

function Cell({ row, column }: { row: TriedRow; column: string }) {
  const source = row.sources[column];
  const before = source === undefined ? undefined : row.input[source];
  const after = row.output[column];
  if (after === undefined || after === before) {
    return (
      <td className={after === undefined ? "code muted" : "code"}>
        <Value of={before} />
      </td>
    );
  }
  return (
    <td className="code">
      {before !== undefined && (
        <del>
          <Value of={before} />
        </del>
      )}
      <ins>
        <Value of={after} />
      </ins>
    </td>
  );
}

function Value({ of }: { of: string | null | undefined }) {
  return of === null ? <i>NULL</i> : <span title={of}>{of}</span>;
}

import { ChevronRight } from "lucide-react";
import type { RuleVerdict, TraceCell, TracedChange, TraceOutcome, TraceStep } from "../api/types";
import { Facts } from "../details/Panel";
import type { Tone } from "../nodes/appearance";
import { Badge } from "../nodes/Badge";
import { NodeLink } from "../nodes/NodeLink";
import { count, duration, exactMoment, label } from "../text/format";

const tones: Record<TraceOutcome | RuleVerdict["outcome"], Tone> = {
  arrived: "good",
  written: "good",
  loaded: "good",
  skipped: "neutral",
  unknown: "neutral",
  "not-found": "neutral",
  waiting: "info",
  routed: "warn",
  filtered: "warn",
  quarantined: "bad",
  PASS: "good",
  WARN: "warn",
  FAIL: "bad",
};

const types: Partial<Record<TracedChange["type"], string>> = {
  read: "Read by a snapshot or poll",
  absent: "Absent from a snapshot",
};

/** One change of the row: where it came from, then what each service did with it. */
export function Journey({ change, open }: { change: TracedChange; open: boolean }) {
  const time = change.commitTime ?? change.readTime ?? change.steps[0]?.time;
  const numbered = change.steps.map((step, number) => ({ step, number }));
  const source = change.steps[0]?.from;
  return (
    <details className="sheet journey" open={open}>
      <summary>
        <ChevronRight size={15} />
        <h2>{types[change.type] ?? label(change.type)}</h2>
        <Badge text={label(change.outcome)} tone={tones[change.outcome]} />
        {time && <time className="far">{exactMoment(time)}</time>}
        <span className="muted">{change.summary}</span>
      </summary>
      <ol>
        <li data-tone="neutral">
          <div className="stage-head">{source ? <NodeLink node={source} /> : <strong>Source</strong>}</div>
          <Facts
            facts={{
              System: change.system,
              Transaction: change.transaction,
              "Row id": change.rowId,
              Position: change.position && <span className="code">{change.position}</span>,
              Committed: change.commitTime && exactMoment(change.commitTime),
              Read: change.readTime && exactMoment(change.readTime),
            }}
          />
        </li>
        {numbered.map(({ step, number }) => (
          <Stage key={number} step={step} branches={number > 0 && step.from?.id !== change.steps[number - 1]?.to?.id} />
        ))}
      </ol>
    </details>
  );
}

function Stage({ step, branches }: { step: TraceStep; branches: boolean }) {
  const { service, from, to, hosts, time, tookMs, partition, offset, verdicts, edits, row } = step;
  const numbered = verdicts.map((verdict, number) => ({ verdict, number }));
  return (
    <li data-tone={tones[step.outcome]}>
      <div className="stage-head">
        {service ? <NodeLink node={service} /> : <strong>Its writer</strong>}
        {hosts.length > 0 && <small>on {hosts.join(" or ")}</small>}
        <Badge text={label(step.outcome)} tone={tones[step.outcome]} />
        {time && (
          <time className="far" dateTime={time} title={exactMoment(time)}>
            {tookMs === undefined ? exactMoment(time) : `after ${duration(tookMs)}`}
          </time>
        )}
      </div>
      {step.reason && <p className={step.outcome === "quarantined" ? "error" : "block"}>{step.reason}</p>}
      <Facts
        facts={{
          From: branches && from && <NodeLink node={from} />,
          Verdicts: verdicts.length > 0 && (
            <ul>
              {numbered.map(({ verdict, number }) => (
                <Verdict key={number} {...verdict} />
              ))}
            </ul>
          ),
          Changes: edits.length > 0 && (
            <ul>
              {edits.map((edit) => (
                <Edit key={`${edit.before?.column} ${edit.after?.column}`} {...edit} />
              ))}
            </ul>
          ),
          To: to && (
            <>
              <NodeLink node={to} />
              {offset !== undefined && (
                <small>
                  partition {partition}, offset {count(offset)}
                </small>
              )}
            </>
          ),
          Row: row.length > 0 && (
            <p className="stage-row code">
              {row.map((cell) => (
                <span key={cell.column}>
                  <span className="muted">{cell.column}</span> <Value of={cell} />
                </span>
              ))}
            </p>
          ),
        }}
      />
    </li>
  );
}

function Verdict({ outcome, rule, reason, replaced }: RuleVerdict) {
  return (
    <li>
      <Badge text={label(outcome.toLowerCase())} tone={tones[outcome]} /> {rule}
      {reason && <span className="muted">{reason}</span>}
      {Object.entries(replaced).map(([column, value]) => (
        <span key={column} className="code muted">
          replaced {column} {value ?? "NULL"}
        </span>
      ))}
    </li>
  );
}

function Edit({ before, after, expression }: TraceStep["edits"][number]) {
  const renamed = before && after && before.column !== after.column;
  const sameValue = renamed && !expression;
  return (
    <li className="code">
      {renamed ? `${before.column} → ${after.column}` : (after ?? before)?.column}
      {before && !sameValue && (
        <del>
          <Value of={before} />
        </del>
      )}
      {after && !sameValue && (
        <ins>
          <Value of={after} />
        </ins>
      )}
      <span className="muted">{expression ?? (sameValue ? "renamed" : after ? "" : "dropped")}</span>
    </li>
  );
}

function Value({ of: { value, hidden, cut } }: { of: TraceCell }) {
  if (hidden) return <i title="It is masked or dropped on the way here">hidden</i>;
  if (value === undefined) return <i>NULL</i>;
  // Quotes show what could not be seen otherwise.
  return <span>{(value === "" || value !== value.trim() ? `'${value}'` : value) + (cut ? "…" : "")}</span>;
}

import "./rules.css";
import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { api, json, live } from "../api/client";
import type { NodeDetails } from "../api/types";
import { Notice } from "../shell/Loaded";
import { Stats } from "../shell/Stats";
import { count, duration } from "../text/format";

type Rule = NonNullable<NodeDetails["rules"]>[number];

/** A rule service's quality over time, and its rules with the failing ones first. */
export function QualityView({ node }: { node: NodeDetails }) {
  const {
    "quality.rows": judged = 0,
    "quality.points": points = 0,
    quarantined = 0,
    filtered = 0,
  } = node.counters ?? {};
  const rules = [...(node.rules ?? [])].sort((a, b) => b.failed - a.failed || b.warned - a.warned);
  if (judged + filtered + rules.length === 0) {
    return (
      <Notice icon={ShieldCheck} title="No row has been judged yet">
        The counts begin when an instance of the service starts.
      </Notice>
    );
  }
  return (
    <div className="page">
      <Stats
        values={{
          ...(judged > 0 && { "Mean quality": Math.floor(points / judged) }),
          Judged: judged,
          Quarantined: quarantined,
          Filtered: filtered,
        }}
        alarming="Quarantined"
      />
      <QualityChart id={node.id} />
      {rules.length > 0 && (
        <div className="sheet scrolls">
          <table>
            <thead>
              <tr>
                {["Rule", "Failed", "Warned", "Passed", "Share that passed"].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rules.map((rule) => (
                <RuleRow key={rule.name} rule={rule} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      <p className="muted">Counted since the service's running instances started.</p>
    </div>
  );
}

function RuleRow({ rule: { name, passed, warned, failed } }: { rule: Rule }) {
  const share = Math.floor((1000 * passed) / (passed + warned + failed || 1)) / 10;
  return (
    <tr>
      <td title={name}>{name}</td>
      <td data-tone={failed ? "bad" : undefined}>{count(failed)}</td>
      <td data-tone={warned ? "warn" : undefined}>{count(warned)}</td>
      <td>{count(passed)}</td>
      <td>
        <span className="shares" aria-hidden>
          <span data-tone="good" style={{ flexGrow: passed }} />
          <span data-tone="warn" style={{ flexGrow: warned }} />
          <span data-tone="bad" style={{ flexGrow: failed }} />
        </span>
        {share}%
      </td>
    </tr>
  );
}

function QualityChart({ id }: { id: string }) {
  const { data } = useQuery({
    queryKey: ["series", id],
    queryFn: () => json(api.GET("/nodes/{id}/series", { params: { path: { id } } })),
    ...live,
  });
  const points = (data?.points ?? []).flatMap(({ time, quality }) =>
    quality === undefined ? [] : { time: Date.parse(time), quality },
  );
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const span = last.time - first.time;
  const lowest = Math.min(...points.map(({ quality }) => quality));
  const floor = Math.min(90, Math.floor(lowest / 10) * 10);
  const y = (quality: number) => (100 * (100 - quality)) / (100 - floor);
  const line = points.map(({ time, quality }) =>
    span > 0 ? `${(100 * (time - first.time)) / span},${y(quality)}` : `0,${y(quality)} 100,${y(quality)}`,
  );
  return (
    <figure className="sheet quality">
      <figcaption className="section-title">
        <span>Quality{span > 0 && ` over ${duration(span)}`}</span>
        <span>
          now {last.quality.toFixed(1)}, lowest {lowest.toFixed(1)}
        </span>
      </figcaption>
      <div className="quality-scale" aria-hidden>
        <small>100</small>
        <small>{floor}</small>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
        <polygon points={`0,100 ${line.join(" ")} 100,100`} />
        <polyline points={line.join(" ")} />
      </svg>
    </figure>
  );
}

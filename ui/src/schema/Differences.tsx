import type { Difference } from "../api/types";
import type { Tone } from "../nodes/appearance";
import { count } from "../text/format";

export function toneOf(change: Difference["change"]): Tone {
  if (change === "added") return "good";
  return change === "removed" ? "bad" : "warn";
}

function phrase({ change, column, before, after }: Difference): string {
  if (change === "added") return `+ ${column} ${after ?? ""}`;
  if (change === "removed") return `− ${column}`;
  if (change === "renamed") return `${before} → ${after}`;
  return `${column} ${before} → ${after}`;
}

const most = 4;

/** A schema change in a few words. */
export function Differences({ differences }: { differences: Difference[] }) {
  return (
    <p className="differences">
      {differences.slice(0, most).map((difference) => (
        <span key={`${difference.change} ${difference.column}`} className="code" data-tone={toneOf(difference.change)}>
          {phrase(difference)}
        </span>
      ))}
      {differences.length > most && <small>and {count(differences.length - most)} more</small>}
    </p>
  );
}

import type { SnapshotProgress } from "../api/types";
import { count, duration, plural } from "../text/format";

/** How far a snapshot has come. The total is the database's estimate, which the rows may pass. */
export function Progress({ rows, estimatedRows, tables, secondsLeft }: SnapshotProgress) {
  const known = estimatedRows !== undefined && estimatedRows >= rows;
  return (
    <span className="progress">
      <progress aria-label="Snapshot" value={known ? rows : undefined} max={known ? estimatedRows : undefined} />
      <small>
        {known ? `${count(rows)} of about ${plural(estimatedRows, "row")}` : plural(rows, "row")},{" "}
        {plural(tables, "table")} to go
        {secondsLeft !== undefined && `, ${duration(secondsLeft * 1000)} left`}
      </small>
    </span>
  );
}

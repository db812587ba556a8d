import { type Stateful, type Status, statusOf } from "./appearance";

export function Badge({ text, tone }: Status) {
  return (
    <span className="badge" data-tone={tone}>
      {text}
    </span>
  );
}

export function StateBadge({ of }: { of: Stateful }) {
  const status = statusOf(of);
  return status && <Badge {...status} />;
}

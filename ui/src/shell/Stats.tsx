import { count } from "../text/format";

/** A row of figures. The one named `alarming` is red unless it is zero. */
export function Stats({ values, alarming }: { values: Record<string, number>; alarming?: string }) {
  return (
    <dl className="sheet stats">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd data-tone={name === alarming && value > 0 ? "bad" : undefined}>{count(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

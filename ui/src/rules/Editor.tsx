interface Props {
  label: string;
  value: string;
  /** The lines that have a mistake, counted from 1. */
  wrong: (number | undefined)[];
  onChange(value: string): void;
}

/** A text area with line numbers, which grows with its text. */
export function Editor({ label, value, wrong, onChange }: Props) {
  const numbers = Array.from({ length: Math.max(6, value.split("\n").length) }, (_, index) => index + 1);
  return (
    <div className="sheet editor code">
      <div aria-hidden>
        {numbers.map((number) => (
          <div key={number} data-tone={wrong.includes(number) ? "bad" : undefined}>
            {number}
          </div>
        ))}
      </div>
      <textarea
        aria-label={label}
        aria-invalid={wrong.length > 0}
        value={value}
        rows={numbers.length + 1}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

import type { Link } from "./drawing";

/** What one kind of line means. */
export function LegendEntry({ tone, line, children }: Pick<Link, "tone" | "line"> & { children: string }) {
  return (
    <span>
      <svg width={22} height={8} className="link" data-tone={tone} data-line={line} aria-hidden>
        <path className="link-line" d="M1 4H21" />
      </svg>
      {children}
    </span>
  );
}

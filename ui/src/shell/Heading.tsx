import type { ReactNode } from "react";
import { type Look, Tile } from "../nodes/Tile";

interface Props {
  look: Look;
  title: string;
  subtitle: ReactNode;
  beside?: ReactNode;
  children?: ReactNode;
}

/** The bar that names a page, with its tabs or controls at the far end. */
export function Heading({ look, title, subtitle, beside, children }: Props) {
  return (
    <div className="heading">
      <title>{`${title} · Headwater`}</title>
      <div className="heading-name">
        <Tile look={look} size={34} />
        <div className="stack">
          <h1 title={title}>{title}</h1>
          <p>{subtitle}</p>
        </div>
        {beside}
      </div>
      {children}
    </div>
  );
}

export function Filter({ label, value, onChange }: { label: string; value: string; onChange(value: string): void }) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

import "./details.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { type Look, Tile } from "../nodes/Tile";

/** The column beside a diagram. */
export function Panel({ name, onClose, children }: { name: string; onClose?(): void; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <aside className="panel" aria-label={name} tabIndex={0}>
      {onClose && (
        <button type="button" className="button quiet square panel-close" title="Close" onClick={onClose}>
          <X size={15} />
        </button>
      )}
      {children}
    </aside>
  );
}

export function PanelName({ look, name, children }: { look: Look; name: string; children: ReactNode }) {
  return (
    <div className="panel-name">
      <Tile look={look} size={32} />
      <div>
        <h2>{name}</h2>
        <p>{children}</p>
      </div>
    </div>
  );
}

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section>
      <div className="section-title">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) =>
        value ? (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}

import type { Node, NodeProps } from "@xyflow/react";
import { ChevronDown, ChevronUp, KeyRound } from "lucide-react";
import { createContext, memo, use } from "react";
import { Badge } from "../nodes/Badge";
import { Glyph } from "../nodes/Tile";
import { count } from "../text/format";
import { type Card, type Direction, directions, type Row } from "./drawing";

export type CardAction =
  { type: "select" | "enter" | "toggle" } | { type: "row"; row: string } | { type: "more"; direction: Direction };

export const ActionContext = createContext<(card: string, action: CardAction) => void>(() => {});

export type CardNode = Node<{ card: Card }, "card">;

function RowContent({ row }: { row: Row }) {
  return (
    <>
      {row.key && <KeyRound size={11} role="img" aria-label="key" />}
      {row.tone && <i className="dot" data-tone={row.tone} />}
      <span className={row.code ? "row-label code" : "row-label"}>{row.label}</span>
      {row.tag && <span className="tag">{row.tag}</span>}
      {row.note && <span className="row-note code">{row.note}</span>}
    </>
  );
}

/** Long names tend to differ at their ends, so it is the middle that gives way. */
function Title({ text }: { text: string }) {
  const letters = Array.from(text);
  const cut = letters.length > 24 ? letters.length - 16 : letters.length;
  return (
    <strong>
      <span className="clipped">{letters.slice(0, cut).join("")}</span>
      {letters.slice(cut).join("")}
    </strong>
  );
}

export const CardView = memo(function CardView({ data: { card } }: NodeProps<CardNode>) {
  const act = use(ActionContext);

  function select() {
    act(card.id, { type: "select" });
    // The details may open over the card, so the second half of a double click counts wherever it lands.
    const onNextClick = (event: MouseEvent) => {
      if (event.detail !== 2) return;
      event.preventDefault();
      event.stopPropagation();
      act(card.id, { type: "enter" });
    };
    addEventListener("click", onNextClick, { capture: true, once: true });
  }

  return (
    <div
      className="card"
      data-card={card.id}
      data-hue={card.look.hue}
      data-outline={card.outline}
      data-focus={card.focus || undefined}
      data-selected={card.selected || undefined}
      data-dimmed={card.dimmed || undefined}
      data-dashed={card.dashed || undefined}
    >
      <button type="button" className="card-head" title={card.title} aria-pressed={card.selected} onClick={select}>
        <Title text={card.title} />
        <small>
          <Glyph name={card.look.glyph} size={15} />
          <span className="clipped">{card.subtitle}</span>
        </small>
        {card.status?.tone === "good" && !card.outline ? (
          <i className="dot" data-tone="good" role="img" aria-label={card.status.text} />
        ) : (
          card.status && <Badge {...card.status} />
        )}
      </button>
      {card.rows.length > 0 && (
        <div className="card-rows">
          {card.rows.map((row) => {
            const shared = { className: "row", "data-lit": row.lit || undefined };
            const title = [row.label, row.note].filter(Boolean).join("  ");
            return row.hint ? (
              <button
                key={row.id}
                type="button"
                {...shared}
                title={`${title}\n${row.hint}`}
                onClick={() => act(card.id, { type: "row", row: row.id })}
              >
                <RowContent row={row} />
              </button>
            ) : (
              <div key={row.id} {...shared} title={title}>
                <RowContent row={row} />
              </div>
            );
          })}
        </div>
      )}
      {card.figures && (
        <p className="card-figures">
          {card.figures.map(({ text, tone }) => (
            <span key={text} data-tone={tone}>
              {text}
            </span>
          ))}
        </p>
      )}
      {card.toggle && (
        <button
          type="button"
          className="card-toggle"
          aria-label={`${card.toggle.label} of ${card.title}`}
          aria-expanded={card.toggle.open}
          onClick={() => act(card.id, { type: "toggle" })}
        >
          {card.toggle.label}
          {card.toggle.open ? <ChevronUp size={11} /> : <ChevronDown size={11} />}
        </button>
      )}
      {directions.map((direction) => {
        const more = card.more?.[direction];
        return more ? (
          <button
            key={direction}
            type="button"
            className="card-more"
            data-direction={direction}
            title={`${count(more)} more ${direction} of ${card.title}`}
            aria-label={`+${count(more)} ${direction} of ${card.title}`}
            onClick={() => act(card.id, { type: "more", direction })}
          >
            +{count(more)}
          </button>
        ) : null;
      })}
    </div>
  );
});

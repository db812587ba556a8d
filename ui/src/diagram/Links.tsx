import { memo } from "react";
import { keyOf, type Link } from "./drawing";
import { labelSpots } from "./labels";
import type { Point } from "./layout";

function pathOf(points: Point[]): string {
  return points
    .map((to, index) => {
      const from = points[index - 1];
      if (!from) return `M${to.x} ${to.y}`;
      const middle = (from.x + to.x) / 2;
      return from.y === to.y ? `H${to.x}` : `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
    })
    .join("");
}

function arrowAt(tip: Point, other: Point): string {
  const length = tip.x > other.x ? -7 : 7;
  return `M${tip.x} ${tip.y}l${length} -3.5v7z`;
}

const lineHeight = 13;

function Label({ link, at }: { link: Link; at: Point }) {
  const lines = link.labels ?? [];
  const width = 9 + 5.9 * Math.max(...lines.map(({ text }) => text.length));
  const height = 4 + lines.length * lineHeight;
  return (
    <g className="link-label" transform={`translate(${at.x} ${at.y - height / 2})`}>
      <rect x={-width / 2} width={width} height={height} rx={6} />
      {lines.map(({ text, tone }, index) => (
        <text key={text} y={(index + 1) * lineHeight - 1} data-tone={tone}>
          {text}
        </text>
      ))}
    </g>
  );
}

/** The links of a drawing as SVG, on screen and in exported pictures. */
export const Links = memo(function Links(props: { links: Link[]; routes: Point[][]; animate: boolean }) {
  const { links, routes, animate } = props;
  const spots = labelSpots(links, routes);
  const routed = links
    .map((link, index) => ({ link, points: routes[index] ?? [] }))
    .sort((a, b) => Number(a.link.tone !== undefined) - Number(b.link.tone !== undefined));
  return (
    <>
      {routed.map(({ link, points }) => {
        const [start, end] = [points[0], points.at(-1)];
        if (!start || !end) return null;
        const path = pathOf(points);
        return (
          <g key={keyOf(link)} className="link" data-tone={link.tone} data-line={link.line} data-dimmed={link.dimmed}>
            <path className="link-line" d={path} />
            {animate && link.flowing && <path className="link-flow" d={path} />}
            <path
              className="link-arrow"
              d={(link.arrows === "back" ? "" : arrowAt(end, start)) + (link.arrows ? arrowAt(start, end) : "")}
            />
          </g>
        );
      })}
      {[...spots].map(([link, at]) => (
        <Label key={keyOf(link)} link={link} at={at} />
      ))}
    </>
  );
});

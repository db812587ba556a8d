import { useQuery } from "@tanstack/react-query";
import { api, json, live } from "../api/client";
import type { Node } from "../api/types";
import type { Tone } from "../nodes/appearance";
import { duration, isBehind, lag, rate } from "../text/format";
import { Section } from "./Panel";

interface Sample {
  time: number;
  value: number;
}

/** A service's rate and lag, now and lately. */
export function Charts({ node }: { node: Node }) {
  const { data } = useQuery({
    queryKey: ["series", node.id],
    queryFn: () => json(api.GET("/nodes/{id}/series", { params: { path: { id: node.id } } })),
    ...live,
  });
  const points = data?.points ?? [];
  const [first, last] = [points[0], points.at(-1)];
  if (!first && node.rate === undefined) return null;
  const samples = (name: "rate" | "lagMs" | "lagRecords") =>
    points.flatMap(({ time, [name]: value }) => (value === undefined ? [] : { time: Date.parse(time), value }));
  const unit = points.some((point) => point.lagMs) ? "lagMs" : "lagRecords";
  const span = first && last ? Date.parse(last.time) - Date.parse(first.time) : 0;
  return (
    <Section title="Activity" aside={span > 0 && `over ${duration(span)}`}>
      <div className="charts">
        <Chart
          name="Rate"
          now={node.rate === undefined ? undefined : rate(node.rate)}
          samples={samples("rate")}
          format={rate}
          tone="info"
        />
        <Chart
          name="Lag"
          now={lag(node)}
          samples={samples(unit)}
          format={(value) => lag({ [unit]: value })}
          tone={isBehind(node) ? "warn" : "neutral"}
        />
      </div>
    </Section>
  );
}

interface ChartProps {
  name: string;
  now: string | undefined;
  samples: Sample[];
  format(value: number): string | undefined;
  tone: Tone;
}

function Chart({ name, now, samples, format, tone }: ChartProps) {
  const peak = Math.max(0, ...samples.map(({ value }) => value));
  const start = samples[0]?.time ?? 0;
  const span = (samples.at(-1)?.time ?? 0) - start;
  const y = (value: number) => 30 - (value / (peak || 1)) * 27;
  // A single sample is drawn as a level line.
  const line = samples.map(({ time, value }) =>
    span > 0 ? `${((time - start) / span) * 100},${y(value)}` : `0,${y(value)} 100,${y(value)}`,
  );
  return (
    <figure className="chart">
      <figcaption>
        <small>{name}</small>
        {peak > 0 && <small>peak {format(peak)}</small>}
        <strong>{now ?? "–"}</strong>
      </figcaption>
      <svg viewBox="0 0 100 32" preserveAspectRatio="none" data-tone={tone} aria-hidden>
        {line.length > 0 && <polygon points={`0,32 ${line.join(" ")} 100,32`} />}
        {line.length > 0 && <polyline points={line.join(" ")} />}
      </svg>
    </figure>
  );
}

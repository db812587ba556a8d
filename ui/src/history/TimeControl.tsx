import { useState } from "react";
import { adjust } from "../shell/address";
import { moment } from "../text/format";

interface Props {
  moments: number[];
  since: number;
  /** Now, if undefined. */
  at: number | undefined;
}

function asLocal(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Two handles that step from change to change, and two fields for any other time. */
export function TimeControl({ moments, since, at }: Props) {
  const [opened] = useState(Date.now);
  const now = moments.length - 1;
  const stepOf = (time: number) =>
    Math.max(
      0,
      moments.findLastIndex((each) => each <= time),
    );
  const [first, last] = [stepOf(since), at === undefined ? now : stepOf(at)];
  const percent = (step: number) => `${(step / now) * 100}%`;

  function choose(from: number | undefined, to: number | undefined) {
    const text = (time: number | undefined) => (time === undefined ? undefined : new Date(time).toISOString());
    adjust({ since: text(from), at: text(to) });
  }

  function chooseSteps(from: number, to: number) {
    choose(moments[from], to === now ? undefined : moments[to]);
  }

  const field = (name: string, time: number | undefined, onChange: (time: number | undefined) => void) => (
    <label>
      {name}
      <input
        type="datetime-local"
        step={1}
        value={time === undefined ? "" : asLocal(time)}
        max="9999-12-31T23:59:59"
        onChange={({ target: { value } }) => onChange(value ? new Date(value).getTime() : undefined)}
      />
    </label>
  );

  return (
    <div className="time-control">
      {field("From", since, (time) => choose(time, at))}
      <div className="timeline">
        <div className="timeline-track">
          <b style={{ left: percent(first), width: percent(Math.max(0, last - first)) }} />
          {moments.length <= 80 && moments.map((time, step) => <i key={time} style={{ left: percent(step) }} />)}
        </div>
        <input
          type="range"
          aria-label="Start of the period"
          aria-valuetext={moment(since)}
          max={now}
          value={first}
          onChange={({ target: { valueAsNumber } }) => {
            const step = Math.min(valueAsNumber, now - 1);
            chooseSteps(step, Math.max(last, step + 1));
          }}
        />
        <input
          type="range"
          aria-label="End of the period"
          aria-valuetext={at === undefined ? "now" : moment(at)}
          max={now}
          value={last}
          onChange={({ target: { valueAsNumber } }) => {
            const step = Math.max(valueAsNumber, 1);
            chooseSteps(Math.min(first, step - 1), step);
          }}
        />
      </div>
      {field("To", at ?? Math.max(moments[now] ?? 0, opened), (time) => choose(since, time))}
      <button type="button" className="button" aria-pressed={at === undefined} onClick={() => choose(since, undefined)}>
        Now
      </button>
    </div>
  );
}

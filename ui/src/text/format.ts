const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const dayAndTime = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export function count(value: number): string {
  return whole.format(value);
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Words such as `failing-rules` as a label. */
export function label(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1).replaceAll("-", " ");
}

export function rate(perSecond: number): string {
  return perSecond > 0 && perSecond < 0.05 ? "<0.1/s" : `${compact.format(perSecond)}/s`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${count(Math.round(seconds / 86_400))} days`;
}

export function bytes(size: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, size)) / 10));
  return `${whole.format(Number((size / 1024 ** power).toFixed(1)))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export interface Lag {
  lagMs?: number;
  lagRecords?: number;
}

/** Lag in time where the service knows it, or else in records. */
export function lag({ lagMs, lagRecords }: Lag): string | undefined {
  if (lagMs) return duration(lagMs);
  if (lagRecords) return `${compact.format(lagRecords)} rec`;
  return (lagMs ?? lagRecords) === undefined ? undefined : "none";
}

/** Whether lag is more than batching explains, by the limits that the overview uses. */
export function isBehind({ lagMs, lagRecords }: Lag): boolean {
  return lagMs === undefined ? (lagRecords ?? 0) > 10_000 : lagMs > 30_000;
}

export function moment(time: string | number): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? String(time) : dayAndTime.format(date);
}

/** With its milliseconds. */
export function exactMoment(time: string): string {
  return `${moment(time)}.${String(new Date(time).getMilliseconds()).padStart(3, "0")}`;
}

export function ago(time: string, now = Date.now()): string {
  const ms = now - Date.parse(time);
  if (ms < -60_000) return `in ${duration(-ms)}`;
  return ms < 5000 ? "just now" : `${duration(ms)} ago`;
}

/** Orders names as people do: `t2` before `t10`, whatever the letter case. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

export function contains(text: string, part: string): boolean {
  return text.toLowerCase().includes(part.trim().toLowerCase());
}

import { Distribution } from "../record/distribution.js";
import type { LatencyMs } from "../record/run-record.js";
import type { TimelineEntry } from "../record/timeline.js";
import { criticalValue, mean, sum } from "./statistics.js";

/** A queue that is offered this share more than it can serve gets later by 2.5 ms every second. */
const LEAST_GROWTH_MS_PER_SECOND = 2.5;
const FALSE_ALARMS = 0.01;

export type Second = Record<keyof Pick<LatencyMs, "min" | "p50" | "p99">, number>;

/** The lines created in each whole second of a span of the schedule. One of which none arrived is left out. */
export function secondsIn(timeline: readonly TimelineEntry[], fromMs: number, toMs: number): Second[] {
  const first = Math.ceil(fromMs / 1000);
  const merged = Array.from({ length: Math.max(0, Math.floor(toMs / 1000) - first) }, () => new Distribution());
  for (const entry of timeline) {
    if (entry.kind === "second") merged[entry.second - first]?.add(Distribution.decode(entry.latency));
  }
  return merged.flatMap((second) => (second.count > 0 ? (second.summary() as Second) : []));
}

/**
 * By how many milliseconds lines get later with every second, or 0 if the backlog is not growing. A shipper that
 * rations by the second keeps its quickest lines quick, so each level is followed. One that sends in batches saws up
 * and down, which hides a slope, but not that both the quickest and the slowest lines of the later half are later.
 * Neither test takes a single stall for growth.
 */
export function backlogGrowth(seconds: readonly Second[]): number {
  if (seconds.length < 3) return 0;
  const half = Math.floor(seconds.length / 2);
  const rise = (of: (part: readonly Second[]) => number): number =>
    (of(seconds.slice(-half)) - of(seconds.slice(0, half))) / (seconds.length - half);
  const growth = Math.max(
    Math.min(
      rise((part) => Math.min(...part.map(({ min }) => min))),
      rise((part) => Math.max(...part.map(({ p99 }) => p99))),
    ),
    ...(["min", "p50", "p99"] as const).map((level) => clearSlope(seconds.map((second) => second[level]))),
  );
  return growth > LEAST_GROWTH_MS_PER_SECOND ? growth : 0;
}

/** By least squares, and 0 unless it stands out from the scatter. */
function clearSlope(values: number[]): number {
  const [level, df] = [mean(values), values.length - 2];
  const steps = values.map((_, index) => index - (values.length - 1) / 2);
  const span = sum(steps.map((step) => step ** 2));
  const slope = sum(values.map((value, index) => value * steps[index]!)) / span;
  const scatter = sum(values.map((value, index) => (value - level - slope * steps[index]!) ** 2)) / df;
  return slope > criticalValue(FALSE_ALARMS, df) * Math.sqrt(scatter / span) ? slope : 0;
}

/** Lines delivered a second, over the samples taken in a span of the schedule. */
export function servedIn(timeline: readonly TimelineEntry[], fromMs: number, toMs: number): number | undefined {
  const start = timeline.find((entry) => entry.kind === "event" && entry.name === "start");
  if (start?.kind !== "event") return undefined;
  const samples = timeline.flatMap((entry) => {
    const atMs = entry.kind === "sample" ? (entry.atUs - start.atUs) / 1000 : Number.NaN;
    return entry.kind === "sample" && atMs >= fromMs && atMs <= toMs ? { atMs, delivered: entry.delivered } : [];
  });
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || last.atMs - first.atMs < 900) return undefined;
  return Math.round((1000 * (last.delivered - first.delivered)) / (last.atMs - first.atMs));
}

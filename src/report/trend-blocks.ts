import { FEWEST_STEPS } from "../analysis/trend.js";
import { metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import type { Trend } from "../record/trend.js";
import { formatDuration, formatMs } from "../record/units.js";
import type { Block } from "./document.js";

/** Of the repeat that crept most, or else the last. */
export function trendBlocks({ repeats }: RunRecord): Block[] {
  const trends = repeats.flatMap(({ trend }) => trend ?? []);
  const trend = trends.sort((a, b) => a.creeps.length - b.creeps.length).at(-1);
  if (!trend || trend.p99Ms.filter((value) => value !== null).length < FEWEST_STEPS) return [];
  const { phase, stepMs, p99Ms } = trend;
  const title = `P99 in "${phase}", ms, in steps of ${formatDuration(stepMs)}`;
  const ends: [string, string] = ["0s", formatDuration(p99Ms.length * stepMs)];
  return [
    { kind: "series", title, values: p99Ms.map((value) => value ?? 0), marks: [], ends },
    { kind: "text", text: describe(trend) },
  ];
}

function describe({ creeps }: Trend): string {
  if (creeps.length === 0) return "Trend: latency did not creep up.";
  const rises = creeps.map(
    ({ metric, fromMs, toMs, perHourMs }) =>
      `${metricNamed(metric)!.label} from ${formatMs(fromMs)} to ${formatMs(toMs)} ms (${formatMs(perHourMs)} ms an hour)`,
  );
  return `Trend: latency crept up, ${rises.join(" and ")}.`;
}

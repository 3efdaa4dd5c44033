import { Distribution, type EncodedDistribution } from "../record/distribution.js";
import type { DetailedRun } from "./subject.js";

interface Interval {
  tag: string;
  startMs: number;
  lengthMs: number;
  latency: EncodedDistribution;
}

/**
 * HdrHistogram's interval log, format 1.3. The library's own writer scales the maximum unlike Java's. For one run, the
 * only untagged interval is the total, which is therefore what HistogramLogProcessor reports by default.
 */
export function renderHlog(details: (() => DetailedRun)[]): string {
  const notes: string[] = [];
  const intervals = details
    .flatMap((read) => {
      const run = read();
      const { id, total } = run.record;
      const missing = total.lost + total.pending + total.negative;
      if (missing > 0) notes.push(`#${plain(id)}: ${missing} lost, pending or negative lines are not in its total`);
      const whole = wholeIntervals(run);
      if (details.length === 1) return [...whole, ...secondIntervals(run)];
      return whole.map((interval) => ({ ...interval, tag: interval.tag ? `${id}.${interval.tag}` : id }));
    })
    .sort((a, b) => a.startMs - b.startMs);
  const baseMs = intervals[0]?.startMs ?? 0;
  const thousandths = (value: number): string => (value / 1000).toFixed(3);
  return [
    "#[Histogram log format version 1.3]",
    "#Latency in microseconds; Interval_Max is in milliseconds. Each tag holds the same lines, cut another way.",
    ...notes,
    `#[StartTime: ${thousandths(baseMs)} (seconds since epoch), ${new Date(baseMs).toISOString()}]`,
    `#[BaseTime: ${thousandths(baseMs)} (seconds since epoch)]`,
    '"StartTimestamp","Interval_Length","Interval_Max","Interval_Compressed_Histogram"',
    ...intervals.map(({ tag, startMs, lengthMs, latency }) =>
      [
        ...(tag ? [`Tag=${plain(tag)}`] : []),
        ...[startMs - baseMs, lengthMs, Math.max(0, latency.maxUs)].map(thousandths),
        latency.histogram,
      ].join(","),
    ),
    "",
  ].join("\n");
}

/** A tag ends at a comma or a space. */
function plain(text: string): string {
  return text.replace(/[^\p{L}\p{N}._-]/gu, "_");
}

/** These merge the repeats, and are placed where the first repeat had them. */
function wholeIntervals({ record, histograms }: DetailedRun): Interval[] {
  const firstMs = Date.parse(record.repeats[0]!.startedAt);
  let atMs = firstMs;
  const phases = record.setup.workload.phases.flatMap(({ name, durationMs }, index) => {
    const latency = histograms.phases[index]?.latency;
    atMs += durationMs;
    return latency ? { tag: `phase.${name}`, startMs: atMs - durationMs, lengthMs: durationMs, latency } : [];
  });
  return [{ tag: "", startMs: firstMs, lengthMs: atMs - firstMs, latency: histograms.total.latency }, ...phases];
}

function secondIntervals({ record, timeline }: DetailedRun): Interval[] {
  const seconds = new Map<number, EncodedDistribution>();
  for (const entry of timeline()) {
    // The timeline can be a repeat ahead of the record's last checkpoint.
    const repeat = record.repeats[entry.repeat];
    if (entry.kind !== "second" || !repeat) continue;
    const startMs = Date.parse(repeat.startedAt) + entry.second * 1000;
    const earlier = seconds.get(startMs);
    seconds.set(
      startMs,
      earlier ? Distribution.decode(earlier).add(Distribution.decode(entry.latency)).encode() : entry.latency,
    );
  }
  return Array.from(seconds, ([startMs, latency]) => ({ tag: "second", startMs, lengthMs: 1000, latency }));
}

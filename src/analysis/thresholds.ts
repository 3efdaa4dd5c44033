import { Distribution, rankOf } from "../record/distribution.js";
import { clockUncertaintyMs } from "../record/hosts.js";
import { type Metric, metricNamed } from "../record/metric.js";
import type { LoadFigures, LoadHistograms, Measurement, RunHistograms, ThresholdResult } from "../record/run-record.js";
import { isWindowed, type Operator, type Threshold } from "../record/threshold.js";
import { formatCount, formatMetric, formatMs, formatPercent, withUnit } from "../record/units.js";
import { judgeWindows } from "./windows.js";

const HOLDS: Record<Operator, (value: number, limit: number) => boolean> = {
  "<": (value, limit) => value < limit,
  "<=": (value, limit) => value <= limit,
  ">": (value, limit) => value > limit,
  ">=": (value, limit) => value >= limit,
  "==": (value, limit) => value === limit,
};

export function holds(value: number, operator: Operator, limit: number): boolean {
  return HOLDS[operator](value, limit);
}

/** A figure, and the range in which it would have lain had the harness never been late. */
interface Estimate {
  value: number;
  least: number;
  most: number;
  shown: string;
}

export interface JudgedThreshold extends ThresholdResult {
  threshold: Threshold;
  /** Why it did not pass. */
  reason?: string;
}

export function judgeThreshold(
  threshold: Threshold,
  measurement: Measurement,
  histograms: RunHistograms,
): JudgedThreshold {
  if (isWindowed(threshold)) return { threshold, ...judgeWindows(threshold, measurement.repeats) };
  const { text, operator, times } = threshold;
  const metric = metricNamed(threshold.metric)!;
  const reference = measurement.phases.find(({ name }) => name === times);
  const unit = times === undefined ? 1 : reference && metric.of(reference);
  const index = measurement.phases.findIndex(({ name }) => name === threshold.phase);
  const figures = measurement.phases[index] ?? measurement.total;
  if (metric.isProbe) return judgeProbe(threshold, metric, metric.of(figures), measurement);
  if (unit === undefined || unit === null || (figures.written === 0 && metric.unit === "ms")) {
    return { threshold, text, verdict: "inconclusive", actual: "no lines", reason: `"${text}" had no lines to judge.` };
  }
  const limit = threshold.limit * unit;
  const { value, least, most, ...estimate } =
    metric.unit === "ms"
      ? latencyOf(metric, figures, histograms.phases[index] ?? histograms.total)
      : metric.unit === "lines/s"
        ? rateOf(threshold, figures)
        : // Loss and its kin count in warm-up too.
          countOf(threshold, metric, index < 0 ? measurement.phases : [figures]);
  const shown = times === undefined ? estimate.shown : `${estimate.shown} against ${formatMs(limit)} ms`;
  // A limit that is a multiple of another latency moves with the clocks too.
  const clocksMs = metric.unit === "ms" ? clockUncertaintyMs(measurement.repeats) : 0;
  const slackMs = clocksMs * (times === undefined ? 1 : 1 + threshold.limit);
  const [isMet, ...atExtremes] = [value, least, most].map((each) => holds(each, operator, limit));
  if (atExtremes.some((other) => other !== isMet)) {
    const reason =
      `"${text}" is too close to call: it measured ${shown}, and the harness's own delay could have made the ` +
      "difference. Stop other work on this machine, or leave the threshold more room.";
    return { threshold, text, verdict: "inconclusive", actual: shown, reason };
  }
  if ([least - slackMs, most + slackMs].some((other) => holds(other, operator, limit) !== isMet)) {
    const reason =
      `"${text}" is too close to call: it measured ${shown}, and the hosts' clocks may be off by ${formatMs(clocksMs)} ms. ` +
      "Run measure closer to the generators, or leave the threshold more room.";
    return { threshold, text, verdict: "inconclusive", actual: shown, reason };
  }
  const reason = isMet ? undefined : `"${text}" does not hold: it measured ${shown}.`;
  return { threshold, text, verdict: isMet ? "pass" : "fail", actual: shown, reason };
}

/** A figure that was not probed cannot pass, and is no fault of the pipeline's either. */
function judgeProbe(
  threshold: Threshold,
  metric: Metric,
  value: number | null,
  { repeats }: Measurement,
): JudgedThreshold {
  const { text, operator, limit } = threshold;
  if (value === null) {
    const missing = new Set(repeats.flatMap(({ probes }) => probes?.missing ?? []).map(({ probe }) => probe));
    const cause =
      missing.size > 0 ? `Missing probes: ${[...missing].join("; ")}.` : "Check that this pipeline has such a figure.";
    const reason = `"${text}" cannot be judged, since no probe gave ${metric.name}. ${cause}`;
    return { threshold, text, verdict: "inconclusive", actual: "missing", reason };
  }
  const actual = withUnit(formatMetric(metric, value), metric.unit);
  if (holds(value, operator, limit)) return { threshold, text, verdict: "pass", actual };
  return { threshold, text, verdict: "fail", actual, reason: `"${text}" does not hold: it measured ${actual}.` };
}

function countOf({ percent }: Threshold, metric: Metric, phases: LoadFigures[]): Estimate {
  const count = phases.reduce((total, phase) => total + metric.of(phase)!, 0);
  const written = phases.reduce((total, phase) => total + phase.written, 0);
  const value = percent ? (100 * count) / Math.max(1, written) : count;
  return { value, least: value, most: value, shown: percent ? formatPercent(value / 100) : formatCount(count) };
}

function rateOf(
  { percent }: Threshold,
  { linesPerSecond, expectedPerSecond, delivered, harness }: LoadFigures,
): Estimate {
  // The last line's lateness stretches the time that the rate is taken over, though never below the schedule's.
  const delaySeconds = ((harness.generatorLagMs.max ?? 0) + (harness.readerLagMs.max ?? 0)) / 1000;
  const seconds = delivered / linesPerSecond;
  const best = seconds > delaySeconds ? delivered / (seconds - delaySeconds) : Number.POSITIVE_INFINITY;
  const most = delivered === 0 ? 0 : Math.max(linesPerSecond, Math.min(expectedPerSecond, best));
  const scale = percent && expectedPerSecond > 0 ? 100 / expectedPerSecond : 1;
  const value = linesPerSecond * scale;
  const shown = percent ? `${value.toFixed(2)}% of the target` : `${formatCount(Math.floor(value))} lines/s`;
  return { value, least: value, most: most * scale, shown };
}

/** Lines that never came rank above all that did, so that loss cannot flatter a percentile. */
function latencyOf({ quantile }: Metric, { written, delivered }: LoadFigures, histograms: LoadHistograms): Estimate {
  const latency = Distribution.decode(histograms.latency);
  const generatorLag = Distribution.decode(histograms.generatorLag);
  const readerLag = Distribution.decode(histograms.readerLag);
  const rank = rankOf(quantile ?? 1, written);
  if (rank > delivered) {
    const never = Number.POSITIVE_INFINITY;
    return {
      value: never,
      least: never,
      most: never,
      shown: `infinite (${formatCount(written - delivered)} never came)`,
    };
  }
  const mean = ({ sumUs, count }: Distribution): number => sumUs / Math.max(1, count);
  const { valueUs, leastUs, mostUs } =
    quantile === undefined
      ? {
          valueUs: mean(latency),
          leastUs: mean(latency) - mean(generatorLag) - mean(readerLag),
          mostUs: mean(latency) + mean(generatorLag),
        }
      : boundsAtRank(rank, latency, generatorLag, readerLag);
  return { value: valueUs / 1000, least: leastUs / 1000, most: mostUs / 1000, shown: `${formatMs(valueUs / 1000)} ms` };
}

/**
 * A late reader adds to a line's latency. A late generator bunches lines, which can add to it, and looks away, which
 * can hide a stall. Which lines were hit is not kept, so the bounds hold for any pairing: but for the `spared` most
 * delayed, no line moved further than the next delay, and those few shift the rank by at most their number.
 */
export function boundsAtRank(
  rank: number,
  latency: Distribution,
  generatorLag: Distribution,
  readerLag: Distribution,
): Record<"valueUs" | "leastUs" | "mostUs", number> {
  const beyond = (lag: Distribution, spared: number): number =>
    spared < lag.count ? lag.atRank(lag.count - spared) : 0;
  let leastUs = Number.NEGATIVE_INFINITY;
  let mostUs = Number.POSITIVE_INFINITY;
  for (let spared = 0; spared <= latency.count; spared = Math.ceil(spared * 1.2) || 1) {
    if (rank > 2 * spared) {
      const movedUs = beyond(generatorLag, spared) + beyond(readerLag, spared);
      leastUs = Math.max(leastUs, latency.atRank(rank - 2 * spared) - movedUs);
    }
    mostUs = Math.min(mostUs, latency.atRank(rank + spared) + beyond(generatorLag, spared));
  }
  return { valueUs: latency.atRank(rank), leastUs, mostUs };
}

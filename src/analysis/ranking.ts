import type { Metric } from "../record/metric.js";
import { judgeChange } from "./change.js";
import type { Rules } from "./rules.js";
import { criticalValue, mean, pooledSpread, scaleFor } from "./statistics.js";

const INTERVAL_MISSES = 0.05;

/** The typical repeat, and a 95% interval for it. One repeat gives none. */
export interface Estimate {
  value: number;
  low: number | null;
  high: number | null;
}

export function estimateOf(values: readonly number[]): Estimate {
  const scale = scaleFor(values);
  const scaled = values.map(scale.to);
  const { sd, df } = pooledSpread([scaled]);
  const end = (direction: number): number | null =>
    df > 0
      ? scale.from(mean(scaled) + (direction * criticalValue(INTERVAL_MISSES, df) * sd) / Math.sqrt(df + 1))
      : null;
  const low = end(-1);
  // The logarithm of a count does not come back as that count.
  const value = sd === 0 ? values[0]! : scale.from(mean(scaled));
  return { value, low: low !== null && values.every((each) => each >= 0) ? Math.max(0, low) : low, high: end(1) };
}

/**
 * For each group of samples, the indexes of those that are clearly better: a comparison would call them an
 * improvement on it. All pairs share one error budget, so that more variants do not bring more false winners.
 */
export function bettersOf(metric: Metric, groups: readonly number[][], rules: Rules): number[][] {
  const alpha = rules.falseAlarms / Math.max(1, (groups.length * (groups.length - 1)) / 2);
  // Whether a difference can be ruled out is not asked here.
  const onlyChanges = { ...rules, tolerance: Number.POSITIVE_INFINITY };
  const worse = metric.better === "lower" ? 1 : -1;
  const levels = groups.map((group) => worse * estimateOf(group).value);
  return groups.map((base, index) =>
    groups.flatMap((candidate, other) => {
      if (levels[other]! >= levels[index]!) return [];
      // Where a side has too few repeats to show its own spread, the other variants lend theirs.
      const isShort = Math.min(base.length, candidate.length) < 3;
      const history = isShort ? groups.filter((_, each) => each !== index && each !== other) : [];
      return judgeChange(metric, { base, candidate, history }, alpha, onlyChanges).verdict === "improvement"
        ? other
        : [];
    }),
  );
}

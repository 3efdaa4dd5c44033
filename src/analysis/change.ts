import type { Metric } from "../record/metric.js";
import { type Rules, sizeThatMatters } from "./rules.js";
import { criticalValue, mean, pooledSpread, type Scale, scaleFor, student, welch } from "./statistics.js";

export type ChangeVerdict = "regression" | "improvement" | "no-change" | "inconclusive";

/** Where an interval's width came from: the sides' own repeats, other runs in the ledger, or a fixed band. */
export type Noise = "repeats" | "history" | "band";

/** One figure's value in each repeat. `history` has a group of other runs' values for each setup. */
export interface Samples {
  base: number[];
  candidate: number[];
  history: number[][];
}

/** How one figure moved. `base` and `candidate` are the typical repeat; `low` and `high` bound the candidate's. */
export interface Change {
  base: number;
  candidate: number;
  low: number;
  high: number;
  noise: Noise;
  verdict: ChangeVerdict;
  /** For an inconclusive change, the repeats a side that would probably settle it; null if no sensible number would. */
  repeatsNeeded: number | null;
}

/** With fewer degrees of freedom, a measured spread says less than the band does. */
const LEAST_DF = 4;
const LEAST_REPEATS = 3;
export const MOST_REPEATS = 100;

/** The factor by which two single repeats of one pipeline may differ. The tail rests on few lines, so it moves most. */
export const BAND = { body: 1.5, tail: 2 } as const;

/** For planning repeats before any spread has been seen: that of a tuned pipeline's P99. */
const USUAL_SPREAD = 0.1;

/** Histograms keep three digits, so repeats that are equal agree only this far. */
const RESOLUTION = 0.001;

/** Standard errors to spare, so that the repeats that we advise settle it four times in five. */
const POWER = 0.84;

/** Judges one figure with a two-sided interval that may miss with probability `alpha`. */
export function judgeChange(metric: Metric, samples: Samples, alpha: number, rules: Rules): Change {
  const scale = scaleFor([...samples.base, ...samples.candidate]);
  const [base, candidate] = [samples.base.map(scale.to), samples.candidate.map(scale.to)];
  const history = samples.history.map((group) => group.map(scale.to).filter(Number.isFinite));
  const { noise, margin, sd } = uncertainty(metric, { base, candidate, history }, alpha, scale);
  const [baseCentre, centre] = [mean(base), mean(candidate)];
  const within = (reach: number): Bounds => ({
    base: scale.from(baseCentre),
    candidate: scale.from(centre),
    low: scale.from(centre - reach),
    high: scale.from(centre + reach),
  });
  const verdict = classify(metric, within(margin), rules);
  const change = { ...within(margin), noise, verdict, repeatsNeeded: null };
  if (verdict !== "inconclusive") return change;
  const fewest = Math.max(LEAST_REPEATS, Math.min(base.length, candidate.length) + 1);
  for (let repeats = fewest; repeats <= MOST_REPEATS; repeats++) {
    const reach = (criticalValue(alpha, 2 * repeats - 2) + POWER) * sd * Math.sqrt(2 / repeats);
    if (classify(metric, within(reach), rules) !== "inconclusive") return { ...change, repeatsNeeded: repeats };
  }
  return change;
}

type Bounds = Pick<Change, "base" | "candidate" | "low" | "high">;

function classify(metric: Metric, { base, candidate, low, high }: Bounds, rules: Rules): ChangeVerdict {
  const worseBy = (value: number): number => (metric.better === "lower" ? value - base : base - value);
  const [atBest, atWorst] = [Math.min(worseBy(low), worseBy(high)), Math.max(worseBy(low), worseBy(high))];
  const isLarge = Math.abs(candidate - base) > sizeThatMatters(metric, base, rules.minEffect, rules);
  if (isLarge && atBest > 0) return "regression";
  if (isLarge && atWorst < 0) return "improvement";
  // Under the minimum effect, a tolerance would leave changes that no number of repeats could settle.
  const tolerated = sizeThatMatters(metric, base, Math.max(rules.tolerance, rules.minEffect), rules);
  return atWorst <= 0 || atWorst < tolerated ? "no-change" : "inconclusive";
}

/** The interval's half-width and one repeat's standard deviation, both on the samples' scale. */
function uncertainty(
  metric: Metric,
  { base, candidate, history }: Samples,
  alpha: number,
  scale: Scale,
): { noise: Noise; margin: number; sd: number } {
  const own = pooledSpread([base, candidate]);
  const all = pooledSpread([base, candidate, ...history]);
  const weight = Math.sqrt(1 / base.length + 1 / candidate.length);
  const leastSd = metric.unit === "ms" && scale.logarithmic ? RESOLUTION : 0;
  if (Math.min(base.length, candidate.length) >= LEAST_REPEATS) {
    const { error, df } = welch(base, candidate);
    return { noise: "repeats", margin: criticalValue(alpha, df) * Math.max(error, leastSd * weight), sd: own.sd };
  }
  // A calm past does not excuse noise that the sides themselves show.
  const sd = Math.max(own.sd, all.sd, leastSd);
  if (all.df >= LEAST_DF) {
    const { error, df } = student(base, candidate, { sd, df: all.df });
    return { noise: all.df > own.df ? "history" : "repeats", margin: criticalValue(alpha, df) * error, sd };
  }
  const factor = (metric.quantile ?? 0) >= 0.99 ? BAND.tail : BAND.body;
  const level = scale.logarithmic ? 1 : Math.max(Math.abs(mean(base)), Math.abs(mean(candidate)));
  const band = (Math.log(factor) * level) / Math.SQRT2;
  const margin = Math.max(band, criticalValue(alpha, Number.POSITIVE_INFINITY) * sd) * weight;
  return { noise: "band", margin, sd: Math.max(sd, USUAL_SPREAD * level) };
}

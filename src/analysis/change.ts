import type { Metric } from "../record/metric.js";
import { type Rules, sizeThatMatters } from "./rules.js";
import { criticalValue, mean, pooledSpread, type Scale, type Spread, scaleFor, student, welch } from "./statistics.js";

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

/** The spread assumed when none is known: well over a tuned pipeline's. The tail rests on few lines, so it moves most. */
export const BAND = { body: 0.15, tail: 0.25 } as const;

/** For planning repeats before any spread has been seen: that of a tuned pipeline's P99. */
const USUAL_SPREAD = 0.1;

/** Histograms keep three digits, so repeats that are equal agree only this far. */
const RESOLUTION = 0.001;

/** Standard errors to spare, so that the repeats that we advise settle it four times in five. */
const POWER = 0.84;

/**
 * Any one figure can raise an alarm, so calling a change real takes `alpha`, this figure's share of the error budget.
 * `no-change` needs every figure to agree, so each may use the whole budget to rule a change out. The two ends of the
 * interval answer these two questions, and the worse end is therefore the nearer.
 */
export function judgeChange(metric: Metric, samples: Samples, alpha: number, rules: Rules): Change {
  const scale = scaleFor([...samples.base, ...samples.candidate]);
  const [base, candidate] = [samples.base.map(scale.to), samples.candidate.map(scale.to)];
  const history = samples.history.map((group) => group.map(scale.to).filter(Number.isFinite));
  const { noise, error, df, sd } = uncertainty(metric, { base, candidate, history }, scale);
  const [level, centre] = [scale.from(mean(base)), mean(candidate)];
  const worse = metric.better === "lower" ? 1 : -1;
  const valueAt = (offset: number): number => scale.from(centre + worse * offset);
  const worseBy = (offset: number): number => worse * (valueAt(offset) - level);
  const isLarge = Math.abs(worseBy(0)) > sizeThatMatters(metric, level, rules.minEffect, rules);
  // Under the minimum effect, a tolerance would leave changes that no number of repeats could settle.
  const tolerated = sizeThatMatters(metric, level, Math.max(rules.tolerance, rules.minEffect), rules);

  const judge = (error: number, df: number, spare = 0): Pick<Change, "verdict" | "low" | "high"> => {
    const [far, near] = [alpha, rules.falseAlarms].map((each) => (criticalValue(each, df) + spare) * error) as [
      number,
      number,
    ];
    const ending = (verdict: ChangeVerdict, worst: number): ReturnType<typeof judge> => {
      const ends = [valueAt(-far), valueAt(worst)];
      return { verdict, low: Math.min(...ends), high: Math.max(...ends) };
    };
    if (isLarge && worseBy(-far) > 0) return ending("regression", near);
    if (isLarge && worseBy(far) < 0) return ending("improvement", far);
    return ending(worseBy(near) <= 0 || worseBy(near) < tolerated ? "no-change" : "inconclusive", near);
  };

  const change = { base: level, candidate: valueAt(0), noise, ...judge(error, df), repeatsNeeded: null };
  if (change.verdict !== "inconclusive") return change;
  const fewest = Math.max(LEAST_REPEATS, Math.min(base.length, candidate.length) + 1);
  for (let repeats = fewest; repeats <= MOST_REPEATS; repeats++) {
    const { verdict } = judge(sd * Math.sqrt(2 / repeats), 2 * repeats - 2, POWER);
    if (verdict !== "inconclusive") return { ...change, repeatsNeeded: repeats };
  }
  return change;
}

/** The difference's standard error, and the spread of one repeat to plan further ones with, on the samples' scale. */
function uncertainty(
  metric: Metric,
  { base, candidate, history }: Samples,
  scale: Scale,
): Spread & { noise: Noise; error: number } {
  const own = pooledSpread([base, candidate]);
  const all = pooledSpread([base, candidate, ...history]);
  const errorOf = (sd: number): number => student(base, candidate, { sd, df: all.df }).error;
  const leastSd = metric.unit === "ms" && scale.logarithmic ? RESOLUTION : 0;
  if (Math.min(base.length, candidate.length) >= LEAST_REPEATS) {
    const { error, df } = welch(base, candidate);
    return { noise: "repeats", error: Math.max(error, errorOf(leastSd)), df, sd: own.sd };
  }
  // A calm past does not excuse noise that the sides themselves show.
  const sd = Math.max(own.sd, all.sd, leastSd);
  if (all.df >= LEAST_DF) return { noise: all.df > own.df ? "history" : "repeats", error: errorOf(sd), df: all.df, sd };
  const level = scale.logarithmic ? 1 : Math.max(Math.abs(mean(base)), Math.abs(mean(candidate)));
  const band = level * ((metric.quantile ?? 0) >= 0.99 ? BAND.tail : BAND.body);
  const error = errorOf(Math.max(band, sd));
  return { noise: "band", error, df: Number.POSITIVE_INFINITY, sd: Math.max(sd, USUAL_SPREAD * level) };
}

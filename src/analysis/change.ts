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
const MOST_REPEATS = 1000;

/**
 * The spread assumed when none is known: well over a tuned pipeline's. The tail rests on few lines, so it moves
 * most, and a probe's figure moves as much while a JVM is still compiling.
 */
export const BAND = { body: 0.15, tail: 0.25 } as const;

/** For planning repeats before any spread has been seen: that of a tuned pipeline's P99. */
const USUAL_SPREAD = 0.1;
const USUAL_REPEATS = 5;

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
  const [level, observed] = [scale.from(mean(base)), mean(candidate)];
  const worse = metric.better === "lower" ? 1 : -1;
  const worseBy = (value: number): number => worse * (value - level);
  const minEffect = sizeThatMatters(metric, level, rules.minEffect, rules);
  // Under the minimum effect, a tolerance would leave changes that no number of repeats could settle.
  const tolerated = sizeThatMatters(metric, level, Math.max(rules.tolerance, rules.minEffect), rules);

  // A figure that no repeat had below zero gets no interval that reaches there.
  const least = Math.min(...samples.base, ...samples.candidate) < 0 ? Number.NEGATIVE_INFINITY : 0;
  const judge = (centre: number, error: number, df: number, spare = 0): Pick<Change, "verdict" | "low" | "high"> => {
    const end = (direction: number, miss: number): number =>
      scale.from(centre + direction * (criticalValue(miss, df) + spare) * error);
    const [best, worst, likelyWorst] = [end(-worse, alpha), end(worse, alpha), end(worse, rules.falseAlarms)];
    const isLarge = Math.abs(scale.from(centre) - level) > minEffect;
    const upTo = (last: number): Pick<Change, "low" | "high"> => ({
      low: Math.max(least, Math.min(best, last)),
      high: Math.max(best, last),
    });
    if (isLarge && worseBy(best) > 0) return { verdict: "regression", ...upTo(likelyWorst) };
    if (isLarge && worseBy(worst) < 0) return { verdict: "improvement", ...upTo(worst) };
    const isRuledOut = worseBy(likelyWorst) <= 0 || worseBy(likelyWorst) < tolerated;
    return { verdict: isRuledOut ? "no-change" : "inconclusive", ...upTo(likelyWorst) };
  };

  const change = {
    base: level,
    candidate: scale.from(observed),
    noise,
    ...judge(observed, error, df),
    repeatsNeeded: null,
  };
  if (change.verdict !== "inconclusive") return change;
  // The change seen so far is mostly noise. If it lies on a limit, planning for it alone would ask for endless repeats.
  const centres = [observed, scale.to(level + (worse * tolerated) / 2)];
  const fewest = Math.max(
    noise === "band" ? USUAL_REPEATS : LEAST_REPEATS,
    Math.min(base.length, candidate.length) + 1,
  );
  for (let repeats = fewest; repeats <= MOST_REPEATS; repeats += Math.ceil(repeats / 20)) {
    const settles = (centre: number): boolean =>
      judge(centre, sd * Math.sqrt(2 / repeats), 2 * repeats - 2, POWER).verdict !== "inconclusive";
    if (centres.some(settles)) return { ...change, repeatsNeeded: repeats };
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
  const band = level * (metric.isProbe || (metric.quantile ?? 0) >= 0.99 ? BAND.tail : BAND.body);
  const error = errorOf(Math.max(band, sd));
  return { noise: "band", error, df: Number.POSITIVE_INFINITY, sd: Math.max(sd, USUAL_SPREAD * level) };
}

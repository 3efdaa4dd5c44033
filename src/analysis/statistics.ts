import jStat from "jstat";

/** A standard deviation, and the degrees of freedom that say how well it is known. */
export interface Spread {
  sd: number;
  df: number;
}

/** A difference of two means, with its standard error. */
export interface Difference {
  estimate: number;
  error: number;
  df: number;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The spread within groups, whatever their levels. A group of one adds nothing. */
export function pooledSpread(groups: readonly (readonly number[])[]): Spread {
  let squares = 0;
  let df = 0;
  for (const group of groups.filter(({ length }) => length > 1)) {
    const centre = mean(group);
    for (const value of group) squares += (value - centre) ** 2;
    df += group.length - 1;
  }
  return { sd: df > 0 ? Math.sqrt(squares / df) : 0, df };
}

/** Welch's: the sides need not be equally noisy, and a slower pipeline is usually noisier too. */
export function welch(before: readonly number[], after: readonly number[]): Difference {
  const [a, b] = [before, after].map((side) => pooledSpread([side]).sd ** 2 / side.length) as [number, number];
  const df = (a + b) ** 2 / (a ** 2 / (before.length - 1) + b ** 2 / (after.length - 1));
  return {
    estimate: mean(after) - mean(before),
    error: Math.sqrt(a + b),
    df: a + b > 0 ? df : before.length + after.length - 2,
  };
}

/** Student's: both sides share one spread, which may have been learnt elsewhere. */
export function student(before: readonly number[], after: readonly number[], { sd, df }: Spread): Difference {
  return { estimate: mean(after) - mean(before), error: sd * Math.sqrt(1 / before.length + 1 / after.length), df };
}

/** Planning repeats asks for the same few again and again, and each takes an iteration to find. */
const criticalValues = new Map<string, number>();

/** How many standard errors a two-sided interval reaches, if it may miss with probability `alpha`. */
export function criticalValue(alpha: number, df: number): number {
  if (!Number.isFinite(df)) return jStat.normal.inv(1 - alpha / 2, 0, 1);
  const key = `${alpha} ${df}`;
  const value = criticalValues.get(key) ?? jStat.studentt.inv(1 - alpha / 2, df);
  if (Number.isInteger(df)) criticalValues.set(key, value);
  return value;
}

/** Two-sided. */
export function pValue({ estimate, error, df }: Difference): number {
  if (error === 0) return estimate === 0 ? 1 : 0;
  return 2 * jStat.studentt.cdf(-Math.abs(estimate / error), df);
}

/** Where differences are taken, and the way back. */
export interface Scale {
  logarithmic: boolean;
  to(value: number): number;
  from(value: number): number;
}

const LOGARITHMIC: Scale = { logarithmic: true, to: Math.log, from: Math.exp };
const LINEAR: Scale = { logarithmic: false, to: (value) => value, from: (value) => value };

/** Noise grows with the level, so logarithms even it out. A zero or a negative latency has none. */
export function scaleFor(values: readonly number[]): Scale {
  return values.every((value) => value > 0) ? LOGARITHMIC : LINEAR;
}

import type { Creep } from "../record/trend.js";
import { median } from "./statistics.js";

export const FEWEST_STEPS = 24;
/** Of all pairs of steps, the later is slower in this share. Neighbouring steps are alike, so a P value would flatter. */
const RISING_SHARE = 0.75;
const LEAST_RISE = { share: 0.2, ms: 1 };

/** Theil and Sen's line and Kendall's count of rising pairs, so that a few spikes neither make a creep nor hide one. */
export function creepOf(
  metric: Creep["metric"],
  valuesMs: readonly (number | null)[],
  stepMs: number,
): Creep | undefined {
  const points = valuesMs.flatMap((value, step) => (value === null ? [] : { step, value }));
  if (points.length < FEWEST_STEPS) return undefined;
  const slopes = points.flatMap((later, index) =>
    points.slice(0, index).map((earlier) => (later.value - earlier.value) / (later.step - earlier.step)),
  );
  const slope = median(slopes);
  const fromMs = Math.max(0, median(points.map(({ step, value }) => value - slope * step)));
  const riseMs = slope * points.at(-1)!.step;
  const isSteady = slopes.filter((each) => each > 0).length >= RISING_SHARE * slopes.length;
  if (!isSteady || riseMs < Math.max(LEAST_RISE.ms, LEAST_RISE.share * fromMs)) return undefined;
  const rounded = (value: number): number => Number(value.toPrecision(4));
  return {
    metric,
    fromMs: rounded(fromMs),
    toMs: rounded(fromMs + riseMs),
    perHourMs: rounded((slope * 3.6e6) / stepMs),
  };
}

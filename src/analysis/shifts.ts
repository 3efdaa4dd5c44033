import { median, pooledSpread, pValue, scaleFor, student } from "./statistics.js";

/** The series is at a new level from `index` on. Levels are medians. */
export interface LevelShift {
  index: number;
  before: number;
  after: number;
}

/** A level lasts this many runs; two slow runs in a row are still a bad afternoon. The first and last may be cut short. */
const SHORTEST = 3;
const SHORTEST_AT_ENDS = 2;

/** Keeps the search linear. The cuts that it forces into a longer level fail their test, and go. */
const LONGEST = 200;

/** A step is measured over this many runs on each side, so that a slope is not cut into a staircase. */
const NEARBY = 5;

const SPIKE_SDS = 4;

/**
 * Finds where a series changed level: cuts it into the flat pieces that fit best, then drops, weakest first, each cut
 * that is not both significant and a step that `matters`. A flat series shows a shift with probability under `alpha`.
 */
export function findShifts(
  values: readonly number[],
  alpha: number,
  matters: (before: number, after: number) => boolean,
): LevelShift[] {
  if (values.length < 2 * SHORTEST_AT_ENDS) return [];
  const scaled = values.map(scaleFor(values).to);
  const sd = noiseOf(scaled);
  const series = withoutSpikes(scaled, sd);
  const cuts = bestCuts(series, Math.max(2 * sd ** 2 * Math.log(series.length), 1e-6));

  const around = (of: readonly number[], cut: number, reach = values.length): [number[], number[]] => [
    of.slice(Math.max(cuts[cut - 1] ?? 0, cuts[cut]! - reach), cuts[cut]),
    of.slice(cuts[cut], Math.min(cuts[cut + 1] ?? of.length, cuts[cut]! + reach)),
  ];
  const levels = (cut: number, reach?: number): [number, number] =>
    around(values, cut, reach).map(median) as [number, number];
  const doubt = (cut: number): number => {
    if (!matters(...levels(cut, NEARBY)) || !matters(...levels(cut, LONGEST))) return 1;
    const pieces = around(series, cut, LONGEST);
    return pValue(student(...pieces, pooledSpread(pieces)));
  };

  const doubts = cuts.map((_, cut) => doubt(cut));
  // A cut was chosen as the best of every position, so each position pays for a share of the error. Half is held
  // back, because taking out spikes makes a short series look calmer than it is.
  const allowed = alpha / (2 * values.length);
  for (;;) {
    const weakest = doubts.reduce((worst, each, cut) => (each > doubts[worst]! ? cut : worst), 0);
    if (cuts.length === 0 || doubts[weakest]! <= allowed) break;
    cuts.splice(weakest, 1);
    doubts.splice(weakest, 1);
    for (const cut of [weakest - 1, weakest]) if (cut in cuts) doubts[cut] = doubt(cut);
  }
  return cuts.map((index, cut) => {
    const [before, after] = levels(cut);
    return { index, before, after };
  });
}

/** From the median step between neighbours, which neither shifts nor spikes disturb. */
function noiseOf(series: readonly number[]): number {
  const MEDIAN_STEP_IN_SDS = 0.6745 * Math.SQRT2;
  return median(series.slice(1).map((value, index) => Math.abs(value - series[index]!))) / MEDIAN_STEP_IN_SDS;
}

/** A run or two far from their neighbours would otherwise pull a level, or hide a real shift in their variance. */
function withoutSpikes(series: readonly number[], sd: number): number[] {
  return series.map((value, index) => {
    const centre = Math.max(1, Math.min(index, series.length - 2));
    const reach = Math.min(SHORTEST - 1, centre, series.length - 1 - centre);
    const middle = median(series.slice(centre - reach, centre + reach + 1));
    return Math.abs(value - middle) > SPIKE_SDS * sd ? middle : value;
  });
}

/** Optimal partitioning: least squares, plus a penalty for each piece. Unlike halving, it finds a short bump. */
function bestCuts(series: readonly number[], penalty: number): number[] {
  const count = series.length;
  const sums = new Float64Array(count + 1);
  for (let index = 0; index < count; index++) sums[index + 1] = sums[index]! + series[index]! - series[0]!;
  const costs = new Float64Array(count + 1).fill(Number.POSITIVE_INFINITY, 1);
  const starts = new Int32Array(count + 1);
  for (let end = SHORTEST_AT_ENDS; end <= count; end++) {
    const shortest = end === count || end < SHORTEST ? SHORTEST_AT_ENDS : SHORTEST;
    for (let start = Math.max(0, end - LONGEST); start <= end - shortest; start++) {
      const total = sums[end]! - sums[start]!;
      // The squares of the values add up to the same for every partition, so they are left out.
      const cost = costs[start]! - (total * total) / (end - start) + penalty;
      if (cost < costs[end]!) {
        costs[end] = cost;
        starts[end] = start;
      }
    }
  }
  const cuts: number[] = [];
  for (let cut = starts[count]!; cut > 0; cut = starts[cut]!) cuts.push(cut);
  return cuts.reverse();
}

import type { Phase } from "../record/setup.js";
import { PoissonArrivals } from "./poisson.js";
import { Steps } from "./steps.js";

/** A rate times a duration may land just below the whole number that it should be. */
const ROUNDING = 1e-6;

/** Worked out once for each phase that needs them. */
const steps = new WeakMap<Phase, Steps>();
const arrivals = new WeakMap<Phase, PoissonArrivals>();

function stepsOf(phase: Phase): Steps {
  return steps.get(phase) ?? steps.set(phase, new Steps(phase.steps!)).get(phase)!;
}

/** They lie along the area under the rate, so they thicken and thin with it. Even lines lie at its whole numbers. */
function arrivalsOf(phase: Phase): PoissonArrivals {
  if (!arrivals.has(phase)) {
    arrivals.set(
      phase,
      new PoissonArrivals(phase.poissonSeed!, linesIn(phase), areaUnder(phase, phase.durationMs * 1000)),
    );
  }
  return arrivals.get(phase)!;
}

/** The area under the phase's rate, from its start to `elapsedUs`. */
function areaUnder(phase: Phase, elapsedUs: number): number {
  if (phase.steps) return stepsOf(phase).at(elapsedUs).area;
  const { fromRate, toRate, durationMs } = phase;
  const meanRate = fromRate + ((toRate - fromRate) * elapsedUs) / (2000 * durationMs);
  return (meanRate * elapsedUs) / 1e6;
}

function wholeNumbersBelow(area: number): number {
  return Math.max(0, Math.ceil(area - ROUNDING));
}

export function linesIn(phase: Phase): number {
  return phase.lines ?? wholeNumbersBelow(areaUnder(phase, phase.durationMs * 1000));
}

/** The lines that fall due before `elapsedUs`, and not at it. */
export function linesBefore(phase: Phase, elapsedUs: number): number {
  const area = areaUnder(phase, elapsedUs);
  return phase.poissonSeed === undefined ? wholeNumbersBelow(area) : arrivalsOf(phase).countBefore(area);
}

/** Counted from the phase's start, so a late wake-up is made up instead of slowing the load. */
export function linesDue(phase: Phase, elapsedUs: number): number {
  if (elapsedUs < 0) return 0;
  if (elapsedUs >= phase.durationMs * 1000) return linesIn(phase);
  const isSilent = phase.steps && stepsOf(phase).at(elapsedUs).rate === 0;
  if (isSilent || phase.poissonSeed !== undefined) return linesBefore(phase, elapsedUs);
  return Math.min(linesIn(phase), Math.floor(areaUnder(phase, elapsedUs) + ROUNDING) + 1);
}

/** When a line, counted from 0 in its phase, falls due: the inverse of `linesDue`. */
export function dueUs(phase: Phase, line: number): number {
  const { fromRate, toRate, durationMs, poissonSeed } = phase;
  const area = poissonSeed === undefined ? line : arrivalsOf(phase).placeOf(line);
  if (phase.steps) return stepsOf(phase).passesUs(area, poissonSeed === undefined ? ROUNDING : 0);
  if (area === 0 || durationMs === 0) return 0;
  const slope = ((toRate - fromRate) * 1000) / durationMs;
  const rateThen = Math.sqrt(Math.max(0, fromRate * fromRate + 2 * slope * area));
  return (2e6 * area) / (fromRate + rateThen);
}

/** When each phase starts, and last when the schedule ends. */
export function phaseStartsUs(phases: readonly Phase[]): number[] {
  const starts = [0];
  for (const { durationMs } of phases) starts.push(starts.at(-1)! + durationMs * 1000);
  return starts;
}

import type { Phase } from "../record/setup.js";

/** A rate times a duration may land just below the whole number that it should be. */
const ROUNDING = 1e-6;

/** The area under the phase's rate, from its start to `elapsedUs`. */
function areaUnder({ fromRate, toRate, durationMs }: Phase, elapsedUs: number): number {
  const meanRate = fromRate + ((toRate - fromRate) * elapsedUs) / (2000 * durationMs);
  return (meanRate * elapsedUs) / 1e6;
}

export function linesIn(phase: Phase): number {
  return phase.lines ?? linesBefore(phase, phase.durationMs * 1000);
}

/** The lines that fall due before `elapsedUs`, and not at it. */
export function linesBefore(phase: Phase, elapsedUs: number): number {
  return Math.max(0, Math.ceil(areaUnder(phase, elapsedUs) - ROUNDING));
}

/** Counted from the phase's start, so a late wake-up is made up instead of slowing the load. */
export function linesDue(phase: Phase, elapsedUs: number): number {
  if (elapsedUs < 0) return 0;
  if (elapsedUs >= phase.durationMs * 1000) return linesIn(phase);
  return Math.min(linesIn(phase), Math.floor(areaUnder(phase, elapsedUs) + ROUNDING) + 1);
}

/** When a line, counted from 0 in its phase, falls due: the inverse of `linesDue`. */
export function dueUs({ fromRate, toRate, durationMs }: Phase, line: number): number {
  if (line === 0 || durationMs === 0) return 0;
  const slope = ((toRate - fromRate) * 1000) / durationMs;
  const rateThen = Math.sqrt(Math.max(0, fromRate * fromRate + 2 * slope * line));
  return (2e6 * line) / (fromRate + rateThen);
}

/** When each phase starts, and last when the schedule ends. */
export function phaseStartsUs(phases: readonly Phase[]): number[] {
  const starts = [0];
  for (const { durationMs } of phases) starts.push(starts.at(-1)! + durationMs * 1000);
  return starts;
}

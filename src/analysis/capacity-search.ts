import type { Capacity, Saturation, Trial } from "../record/capacity.js";
import { MACHINE } from "./trial.js";

/** In lines a second. */
export interface Range {
  min: number;
  start: number;
  max: number;
}

export type Step = Pick<Trial, "linesPerSecond" | "isLong">;

const STRIDE = 4;
/** With the margin below, the answer is within 5% of the lowest rate that failed. */
const NARROW = 1.035;
/** A short trial cannot see a backlog that grows by a hair, so the answer stays this far below the last that held. */
const MARGIN = 0.99;
/** To either side of what an overloaded pipeline served, and less than `NARROW` apart. */
const GUESSES = [0.985, 1.015];
const SMALL_STEP = 1.03;
const PLAIN_OVERLOAD = 0.95;

/** Brackets, narrows and confirms. Nothing once there is an answer, or once the lowest rate has failed. */
export function nextStep(tried: readonly Trial[], { min, start, max }: Range): Step | undefined {
  const step = (rate: number, isLong = false): Step => ({
    linesPerSecond: Math.max(min, Math.min(max, rate === start ? rate : rounded(rate))),
    isLong,
  });
  const last = tried.at(-1);
  if (!last) return step(start);
  if (last.isLong && last.outcome === "held") return undefined;
  // One hiccup of the machine is no limit.
  if ((last.outcome === "unvouched" || isLoneFailure(tried)) && !isSameStep(last, tried.at(-2))) {
    return { linesPerSecond: last.linesPerSecond, isLong: last.isLong };
  }

  const trials = standing(tried);
  const ceiling = lowestUnheld(trials)?.linesPerSecond;
  const floor = Math.max(0, ...trials.flatMap((trial) => (trial.outcome === "held" ? trial.linesPerSecond : [])));
  if (ceiling === undefined) return floor >= max ? { linesPerSecond: max, isLong: true } : step(floor * STRIDE);
  if (ceiling <= min) return undefined;
  if (last.isLong) {
    // Short trials have misled, so only long ones follow, each twice as far down.
    const retreat = SMALL_STEP ** (2 ** (trials.filter(({ isLong }) => isLong).length - 1));
    return step(Math.min(ceiling / retreat, (last.servedPerSecond || ceiling) * GUESSES[0]!), true);
  }
  if (ceiling <= floor * NARROW) {
    // If the pipeline served a little less than what then seemed to hold, noise has hidden a growing backlog.
    const served = lowestUnheld(trials)!.servedPerSecond ?? floor;
    return step(MARGIN * (served * NARROW > floor ? Math.min(served, floor) : floor), true);
  }
  // Estimates that keep falling just short would make for endless small steps, so only two are trusted.
  const served =
    trials
      .flatMap((trial) => (isSwamped(trial) ? [] : (trial.servedPerSecond ?? [])))
      .slice(0, 2)
      .at(-1) ?? 0;
  const justAbove = floor < served * NARROW ? floor * SMALL_STEP : 0;
  const guess = [...GUESSES.map((share) => served * share), justAbove].find(
    (rate) => rate > floor * 1.005 && rate < ceiling / 1.005,
  );
  return step(guess ?? (floor > 0 ? Math.sqrt(floor * ceiling) : ceiling < min * STRIDE * 2 ? min : ceiling / STRIDE));
}

/** Writing a load that far over took the pipeline's cores, so what it served says nothing of what it can. */
function isSwamped({ linesPerSecond, servedPerSecond = 0, machineBusy = 0 }: Trial): boolean {
  return machineBusy >= MACHINE.busy && servedPerSecond < linesPerSecond / 2;
}

/** The first failure caps the whole search, so unless it is a plain overload it has to happen twice. */
function isLoneFailure(tried: readonly Trial[]): boolean {
  const { outcome, linesPerSecond, servedPerSecond = linesPerSecond } = tried.at(-1)!;
  const isFirst = tried.slice(0, -1).every((trial) => trial.outcome !== "failed");
  return outcome === "failed" && isFirst && servedPerSecond > linesPerSecond * PLAIN_OVERLOAD;
}

/** To four digits, and to a whole line where that costs little. */
function rounded(rate: number): number {
  const short = Number(rate.toPrecision(4));
  return short < 200 ? short : Math.floor(short);
}

function isSameStep(a: Step, b: Step | undefined): boolean {
  return a.linesPerSecond === b?.linesPerSecond && a.isLong === b.isLong;
}

/** Without those that were tried again. */
function standing(trials: readonly Trial[]): Trial[] {
  return trials.filter((trial, index) => !isSameStep(trial, trials[index + 1]));
}

export function lowestUnheld(trials: readonly Trial[]): Trial | undefined {
  return standing(trials)
    .filter(({ outcome }) => outcome !== "held")
    .sort((a, b) => a.linesPerSecond - b.linesPerSecond)[0];
}

/** The answer of a search that has ended. `saturationOf` says what gave out in a trial that did not hold. */
export function capacityOf(trials: Trial[], lineBytes: number, saturationOf: (trial: Trial) => Saturation): Capacity {
  const linesPerSecond = trials.find(({ isLong, outcome }) => isLong && outcome === "held")?.linesPerSecond ?? null;
  const limit = lowestUnheld(trials);
  const saturated: Saturation = limit ? saturationOf(limit) : { by: "ceiling", evidence: [] };
  return {
    linesPerSecond,
    megabytesPerSecond: linesPerSecond && Number(((linesPerSecond * lineBytes) / 1e6).toPrecision(4)),
    atLeast: linesPerSecond !== null && saturated.by !== "pipeline" && saturated.by !== "broker",
    saturated,
    trials,
  };
}

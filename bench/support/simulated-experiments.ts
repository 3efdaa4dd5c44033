import { nextStep, type Range } from "#dist/analysis/capacity-search.js";
import type { ChangeVerdict } from "#dist/analysis/change.js";
import { shareOfLook } from "#dist/analysis/looks.js";
import { DEFAULT_RULES } from "#dist/analysis/rules.js";
import type { Entrant } from "#dist/analysis/sweep.js";
import { judgeUpgrade } from "#dist/analysis/upgrade.js";
import type { Trial } from "#dist/record/capacity.js";
import { noiseOf, type Simulation, simulatedRun } from "./simulated-runs.js";

export function simulatedEntrant(name: string, hour: number, simulation: Simulation): Entrant {
  return { name, settings: [], runs: [simulatedRun({ hour, ...simulation })], searches: [], leftOut: [] };
}

export interface Stopping {
  trials: number;
  spread: number;
  /** The candidate's latency over the base's. */
  factor: number;
  mostRounds: number;
  /** The share of the error budget after so many rounds. */
  shareAt?: typeof shareOfLook;
}

/** Seeded upgrades that go on until they are clear: the share that ends in each verdict, and their mean rounds. */
export function untilClear(stopping: Stopping): Record<ChangeVerdict | "rounds", number> {
  const { trials, spread, factor, mostRounds, shareAt = shareOfLook } = stopping;
  const [noise, firstLook] = [noiseOf(spread, 20270105), 3];
  const totals = { regression: 0, improvement: 0, "no-change": 0, inconclusive: 0, rounds: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const sides = [1, factor].map((times, side) =>
      simulatedEntrant(`side ${side}`, side, { repeats: mostRounds, level: 100 * times, noise }),
    );
    let [verdict, rounds]: [ChangeVerdict, number] = ["inconclusive", firstLook - 1];
    while (verdict === "inconclusive" && rounds < mostRounds) {
      const share = shareAt(++rounds, firstLook, rounds === mostRounds);
      if (share === 0) continue;
      const [base, candidate] = sides.map((side) => ({
        ...side,
        runs: side.runs.map((run) => ({ ...run, repeats: run.repeats.slice(0, rounds) })),
      }));
      const rules = { ...DEFAULT_RULES, alsoGate: [], falseAlarms: DEFAULT_RULES.falseAlarms * share };
      verdict = judgeUpgrade(base!, candidate!, rules)!.verdict as ChangeVerdict;
    }
    totals[verdict] += 1 / trials;
    totals.rounds += rounds / trials;
  }
  return totals;
}

/** The trials of a search in which `outcomeOf` stands for the pipeline. */
export function simulatedSearch(
  range: Range,
  outcomeOf: (linesPerSecond: number, isLong: boolean) => Partial<Trial> & Pick<Trial, "outcome">,
): Trial[] {
  const trials: Trial[] = [];
  for (let step = nextStep(trials, range); step; step = nextStep(trials, range)) {
    if (trials.push({ ...step, reasons: [], ...outcomeOf(step.linesPerSecond, step.isLong) }) > 100) {
      throw new Error("The search does not end.");
    }
  }
  return trials;
}

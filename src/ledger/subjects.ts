import { compare } from "../analysis/comparison.js";
import type { Rules } from "../analysis/rules.js";
import type { DetailedRun, Subject } from "../report/subject.js";
import { distinct, type Ledger, recentRuns, type Selection, sideOf } from "./references.js";
import { type LedgerRun, readHistograms, readRun, readTimeline } from "./runs.js";

export function detailsAt(folder: string): () => DetailedRun {
  return () => ({ ...readRun(folder), histograms: readHistograms(folder), timeline: () => readTimeline(folder) });
}

export function runsSubject(runs: LedgerRun[]): Subject & { kind: "runs" } {
  const each = distinct(runs);
  return { kind: "runs", runs: each.map(({ record }) => record), details: each.map(({ folder }) => detailsAt(folder)) };
}

/** The first selection is the base. */
export function comparisonSubject(
  ledger: Ledger,
  selections: Selection[],
  rules: Rules,
): Subject & { kind: "comparison" } {
  const sides = selections.map(sideOf);
  const comparison = compare(sides[0]!, sides.slice(1), rules, () => recentRuns(ledger, sides));
  return { kind: "comparison", comparison, details: runsSubject(selections.flatMap(({ runs }) => runs)).details };
}

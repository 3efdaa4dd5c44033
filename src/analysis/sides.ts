import { isDeepStrictEqual } from "node:util";
import { Failure } from "../failure/failure.js";
import type { Figures, RunRecord } from "../record/run-record.js";
import type { Workload } from "../record/setup.js";
import { describeChange, workloadDifferences } from "./differences.js";
import { harnessTrouble } from "./validity.js";

/** Runs that stand for one thing in a comparison. Their repeats are its samples. Never empty. */
export interface Side {
  name: string;
  runs: RunRecord[];
}

/** The scope that is every measured phase together. */
export const TOTAL = "total";

export function figuresIn(
  { total, phases }: { total: Figures; phases: (Figures & { name: string })[] },
  scope: string,
): Figures | undefined {
  return scope === TOTAL ? total : phases.find(({ name }) => name === scope);
}

/** Why a run's latencies cannot stand for its pipeline, if they cannot. A failed run may hide such a reason too. */
export function unfitness(run: RunRecord): string | undefined {
  if (run.capacity?.atLeast)
    return `Run ${run.id} found only a lower bound of the capacity. ${run.reasons[0] ?? ""}`.trimEnd();
  const trouble = run.repeats.flatMap(harnessTrouble)[0];
  const problem = run.partial
    ? "is partial"
    : run.verdict === "inconclusive" || trouble
      ? "is inconclusive"
      : run.phases.some(({ pending }) => pending > 0) && "was not drained";
  if (!problem) return undefined;
  const cause = run.partial ? run.repeats.flatMap(({ ending }) => ("cause" in ending ? ending.cause : []))[0] : trouble;
  return `Run ${run.id} ${problem}. ${cause ?? run.reasons[0] ?? ""}`.trimEnd();
}

export function isSameRun(a: RunRecord, b: RunRecord): boolean {
  return a.id === b.id && isDeepStrictEqual(a.repeats, b.repeats);
}

/** Figures under different loads say nothing about a pipeline. */
export function requireWorkload(expected: RunRecord, name: string, workload: Workload): void {
  requireOneWorkload(`Run ${expected.id} and ${name}`, expected.setup.workload, workload);
}

export function requireOneWorkload(sides: string, before: Workload, after: Workload): void {
  const changes = workloadDifferences(before, after).map((change) => `  ${describeChange(change)}`);
  if (changes.length === 0) return;
  throw new Failure(
    "usage",
    [
      `${sides} have different workloads, so their figures cannot be compared:`,
      ...changes,
      "Measure both under the same load.",
    ].join("\n"),
  );
}

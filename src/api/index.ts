import type { Comparison } from "../analysis/comparison.js";
import type { RuleFlags } from "../cli/flags.js";
import { rulesOf } from "../cli/rules.js";
import { runGated } from "../experiment/gate.js";
import { type Ledger, select } from "../ledger/references.js";
import { type LedgerRun, placesIn, readableRuns } from "../ledger/runs.js";
import { comparisonSubject } from "../ledger/subjects.js";
import { loadPlan } from "../scenario/compile.js";
import type { Plan } from "../scenario/plan.js";

export { Failure } from "../failure/failure.js";
export type { Figures, Finding, RunRecord, Verdict } from "../record/run-record.js";
export type { Comparison, LedgerRun };

/** A scenario that has been read and checked. Only its name is part of the API. */
export type Scenario = Pick<Plan, "name">;

export interface LedgerOptions {
  /** The ledger's folder; `results` by default. */
  results?: string;
  /** Hears what the command line would print on stderr, apart from progress. */
  onNote?(text: string): void;
}

export interface CompareOptions extends LedgerOptions {
  /** The flags of `tailmark compare`, written as they are there: `{ gate: "p99", minEffect: "20%" }`. */
  rules?: Partial<RuleFlags>;
}

export interface RunOptions extends CompareOptions {
  /** A baseline or run to compare with. */
  baseline?: string;
  /** Ends the run early. What was measured is stored, as partial. */
  signal?: AbortSignal;
}

/** Takes a path or a bundled scenario's name. `set` changes keys as `--set` does: `{ "kafka.partitions": 3 }`. */
export function loadScenario(pathOrName: string, set: Record<string, unknown> = {}): Scenario {
  const text = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  return loadPlan(
    pathOrName,
    Object.entries(set).map(([key, value]) => `${key}=${text(value)}`),
  );
}

/** Measures, stores and judges. It throws only when nothing was measured, so assert on the verdict. */
export async function run(
  scenario: Scenario,
  options: RunOptions = {},
): Promise<LedgerRun & { comparison?: Comparison }> {
  const { baseline, rules = {}, signal = new AbortController().signal } = options;
  const { dir, warn } = ledgerOf(options);
  const { record, folder, subject } = await runGated(
    scenario as Plan,
    { baseline, rules: rulesOf(rules) },
    { resultsDir: dir, signal, note: warn, progress() {} },
  );
  return { record, folder, comparison: subject.comparison };
}

/** Each side is named as on the command line: by a baseline, a run's id or folder, or `latest`. */
export function compare(base: string, candidate: string, options: CompareOptions = {}): Comparison {
  const ledger = ledgerOf(options);
  const sides = [base, candidate].map((name) => select(ledger, name));
  return comparisonSubject(ledger, sides, rulesOf(options.rules ?? {})).comparison;
}

/** The runs that a name stands for. */
export function readRuns(name: string, options: LedgerOptions = {}): LedgerRun[] {
  return select(ledgerOf(options), name).runs;
}

/** Oldest first. A run that cannot be read is left out, and named to `onNote`. */
export function listRuns(options: LedgerOptions & { scenario?: string } = {}): LedgerRun[] {
  const { dir, warn } = ledgerOf(options);
  return [...readableRuns(placesIn(dir, options.scenario), warn)];
}

function ledgerOf({ results = "results", onNote = () => {} }: LedgerOptions): Ledger {
  return { dir: results, warn: onNote };
}

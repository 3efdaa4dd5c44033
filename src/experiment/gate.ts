import { hardwareDoubt } from "../analysis/comparison.js";
import type { Rules } from "../analysis/rules.js";
import { requireWorkload, unfitness } from "../analysis/sides.js";
import { Failure } from "../failure/failure.js";
import { type Ledger, type Selection, select } from "../ledger/references.js";
import { comparisonSubject, runsSubject } from "../ledger/subjects.js";
import type { Subject } from "../report/subject.js";
import { withPartitionStreams } from "../run/partition-streams.js";
import type { Plan } from "../scenario/plan.js";
import { againstBaseline } from "./baseline-limits.js";
import { type FinishedRun, type RunOptions, runPlan } from "./run.js";
import { secretsOf } from "./secrets.js";
import { describeSurroundings } from "./surroundings.js";

export interface Gate {
  baseline?: string;
  rules: Rules;
  fleet?: { hosts: number; measure: typeof runPlan };
}

/** Measures a plan and, where there is a baseline, compares the run with it. */
export async function runGated(
  plan: Plan,
  gate: Gate,
  options: RunOptions,
): Promise<FinishedRun & { subject: Subject & { kind: "runs" } }> {
  const ledger = { dir: options.resultsDir, warn: options.note };
  const baseline = gate.baseline === undefined ? undefined : select(ledger, gate.baseline);
  if (baseline) await checkBaseline(plan, baseline, gate, ledger);
  // Said at once: some keep the pipeline from starting, and none is worth an hour's wait.
  for (const { summary, remedy } of secretsOf(plan).mask(plan.pipeline.flatMap(({ findings }) => findings ?? []))) {
    options.note([summary, ...remedy.split("\n")].join("\n  "));
  }
  const thresholds = againstBaseline(
    plan,
    baseline?.runs.map(({ record }) => record),
  );
  const baselineRepeats = baseline && Math.max(...baseline.runs.map(({ record }) => record.repeats.length));
  const finished = await (gate.fleet?.measure ?? runPlan)({ ...plan, thresholds }, { ...options, baselineRepeats });

  const { folder, record } = finished;
  const subject = runsSubject([{ folder, record }]);
  if (baseline) {
    const compared = comparisonSubject(ledger, [baseline, { name: record.id, runs: [{ folder, record }] }], gate.rules);
    [subject.comparison, subject.comparedDetails] = [compared.comparison, compared.details];
  }
  return { ...finished, subject };
}

/** Whatever would spoil the comparison is said now, and not after the time that measuring takes. */
async function checkBaseline(plan: Plan, { runs }: Selection, { rules, fleet }: Gate, ledger: Ledger): Promise<void> {
  const { machine } = await describeSurroundings(plan.projectDir);
  const { workload } = await withPartitionStreams(plan);
  for (const { record } of runs) {
    requireWorkload(record, "this scenario", { ...workload, hosts: fleet?.hosts });
    const problem = unfitness(record);
    if (problem) throw new Failure("usage", `${problem}\nIt cannot serve as a baseline.`);
  }
  // What the generators have is not known until they join.
  const machines = runs.map(({ record }) => ({ ...record.setup.machine, generators: undefined }));
  const hardware = hardwareDoubt([...machines, machine], rules);
  if (hardware) ledger.warn(`The comparison will be inconclusive. ${hardware}`);
}

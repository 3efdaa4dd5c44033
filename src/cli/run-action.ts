import { hardwareDoubt } from "../analysis/comparison.js";
import type { Rules } from "../analysis/rules.js";
import { requireWorkload, unfitness } from "../analysis/sides.js";
import { againstBaseline } from "../experiment/baseline-limits.js";
import { runPlan } from "../experiment/run.js";
import { secretsOf } from "../experiment/secrets.js";
import { describeSurroundings } from "../experiment/surroundings.js";
import { EXIT, Failure } from "../failure/failure.js";
import { type Ledger, type Selection, select } from "../ledger/references.js";
import { comparisonSubject, runsSubject } from "../ledger/subjects.js";
import { withPartitionStreams } from "../run/partition-streams.js";
import { loadPlan } from "../scenario/compile.js";
import type { Plan } from "../scenario/plan.js";
import { LiveOutput } from "./live-output.js";
import { overridesOf, present, runOptionsOf } from "./measuring.js";
import { ledgerOf, outputsOf, pageHint } from "./output.js";
import { COMPARISON_EXITS, rulesOf } from "./rules.js";
import type { RunFlags } from "./run.js";

export async function run(scenario: string, flags: RunFlags): Promise<number> {
  const plan = loadPlan(scenario, [
    ...overridesOf(flags),
    ...(flags.repeat === undefined ? [] : [`repeat=${flags.repeat}`]),
  ]);
  const [ledger, rules, outputs] = [ledgerOf(flags), rulesOf(flags), outputsOf(flags)];
  const fleet = flags.listen === undefined ? undefined : (await import("./fleet-flags.js")).fleetOf(flags);
  const baseline =
    flags.baseline === undefined ? undefined : await baselineFor(plan, fleet?.hosts, flags.baseline, ledger, rules);
  if (plan.input.kind === "stdout" && !fleet && outputs.stdout !== "terminal") {
    throw new Failure("usage", "The load goes to stdout, so the report cannot. Write it with --out FILE.");
  }
  const live = new LiveOutput();
  // Said at once: some keep the pipeline from starting, and none is worth an hour's wait.
  for (const { summary, remedy } of secretsOf(plan).mask(plan.pipeline.flatMap(({ findings }) => findings ?? []))) {
    live.note([summary, ...remedy.split("\n")].join("\n  "));
  }
  const thresholds = againstBaseline(
    plan,
    baseline?.runs.map(({ record }) => record),
  );
  using metrics =
    flags.metrics === undefined
      ? undefined
      : await (await import("./metrics.js")).serveMetrics(flags.metrics, plan.name);
  if (metrics) live.note(`Serving metrics at ${metrics.url}.`);
  const { record, folder, cutShort } = await (fleet?.measure ?? runPlan)(
    { ...plan, thresholds },
    {
      ...runOptionsOf(flags, live),
      progress(progress) {
        live.progress(progress);
        metrics?.show(progress);
      },
    },
  ).finally(() => live.clear());

  const subject = runsSubject([{ folder, record }]);
  if (baseline) {
    const measured = { name: record.id, runs: [{ folder, record }] };
    const compared = comparisonSubject(ledger, [baseline, measured], rules);
    [subject.comparison, subject.comparedDetails] = [compared.comparison, compared.details];
  }
  await present(subject, outputs, `${folder}\n${pageHint(folder)}`);

  if (cutShort?.kind === "interrupted" || cutShort?.kind === "broken") return EXIT[cutShort.kind];
  const exits = [EXIT[record.verdict], COMPARISON_EXITS[subject.comparison?.verdict ?? "no-change"]];
  return exits.includes(EXIT.fail) ? EXIT.fail : Math.max(...exits);
}

/** Whatever would spoil the comparison is said now, and not after the time that measuring takes. */
async function baselineFor(
  plan: Plan,
  hosts: number | undefined,
  name: string,
  ledger: Ledger,
  rules: Rules,
): Promise<Selection> {
  const baseline = select(ledger, name);
  const { machine } = await describeSurroundings(plan.projectDir);
  const { workload } = await withPartitionStreams(plan);
  for (const { record } of baseline.runs) {
    requireWorkload(record, "this scenario", { ...workload, hosts });
    const problem = unfitness(record);
    if (problem) throw new Failure("usage", `${problem}\nIt cannot serve as a baseline.`);
  }
  // What the generators have is not known until they join.
  const machines = baseline.runs.map(({ record }) => ({ ...record.setup.machine, generators: undefined }));
  const hardware = hardwareDoubt([...machines, machine], rules);
  if (hardware) ledger.warn(`The comparison will be inconclusive. ${hardware}`);
  return baseline;
}

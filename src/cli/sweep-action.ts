import { requireOneWorkload, TOTAL } from "../analysis/sides.js";
import type { Scope, Sweep } from "../analysis/sweep.js";
import { earlierSweep, SweepRunner } from "../experiment/sweep.js";
import { designSweep, type SweepDesign } from "../experiment/sweep-design.js";
import { EXIT, Failure } from "../failure/failure.js";
import { runsSubject } from "../ledger/subjects.js";
import type { SweepLog } from "../ledger/sweeps.js";
import { formatDuration, plural } from "../record/units.js";
import { duration, integer } from "../scenario/fields.js";
import { LIMITS } from "../scenario/limits.js";
import { parseDurationMs } from "../scenario/quantities.js";
import { loadVariants } from "../scenario/variants.js";
import { searchSettingsOf } from "./capacity-action.js";
import { LiveOutput } from "./live-output.js";
import { fieldOf, overridesOf, present, runOptionsOf } from "./measuring.js";
import { outputsOf, say } from "./output.js";
import { COMPARISON_EXITS, parsed, parseMetrics, rulesOf } from "./rules.js";
import type { SweepFlags } from "./sweep.js";

const LONGEST_UNASKED_MS = 12 * 3_600_000;
const ALSO_GATED = ["gcPause"];

export async function sweep(scenarios: string[], flags: SweepFlags, hasOwnGate: boolean): Promise<number> {
  const only = flags.only?.split(",").map((name) => name.trim());
  const design = designSweep(loadVariants(scenarios, { set: overridesOf(flags), vary: flags.vary, only }), {
    repeats: fieldOf("--repeat", flags.repeat, integer(1, LIMITS.repeats)),
    seed: fieldOf("--seed", flags.seed, integer(0, 2 ** 31 - 1))!,
    budgetMs: fieldOf("--until-clear", flags.untilClear, duration(1, LIMITS.durationMs).transform(parseDurationMs)),
    search: flags.capacity ? searchSettingsOf(flags) : undefined,
    rankedBy: parsed("--rank", flags.rank, parseScope),
    rules: { ...rulesOf(flags), alsoGate: hasOwnGate ? [] : ALSO_GATED },
  });
  // Two copies of one scenario are a gate, which must not pass for want of a verdict.
  const [base, branch, third] = design.variants.map(({ plan }) => plan);
  if (scenarios.length === 2 && !third && base!.name === branch!.name) {
    requireOneWorkload(scenarios.join(" and "), base!.workload, branch!.workload);
  }
  const outputs = outputsOf(flags);
  const earlier = earlierSweep(design, flags.results, (message) => say(`Skipped: ${message}`));
  if (flags.resume && !earlier) {
    throw new Failure(
      "usage",
      `${flags.results} holds no such sweep to resume. Its scenario, configs, variants, --repeat and --seed must be as they were.`,
    );
  }
  const resumed = flags.resume ? earlier : undefined;
  if (resumed?.ended) say(`Sweep ${resumed.id} has ended already, so nothing is measured.`);
  else announce(design, resumed, flags);
  if (earlier && !earlier.ended && !resumed)
    say(`This starts afresh. To go on with sweep ${earlier.id}, add --resume.`);
  if (flags.dryRun) {
    const variants = design.variants.map(({ name, settings }) => ({ name, settings }));
    const { repeats: rounds, roundMs } = design;
    if (flags.json) console.log(JSON.stringify({ variants, rounds, estimatedMs: rounds * roundMs }, null, 2));
    return EXIT.pass;
  }

  const live = new LiveOutput();
  const runner = new SweepRunner(design, runOptionsOf(flags, live), resumed);
  const { sweep, runs } = await runner.run().finally(() => live.clear());
  await present({ ...runsSubject(runs), sweep }, outputs, flags.results);
  return exitOf(sweep);
}

function parseScope(text: string): Scope {
  const [, phase = TOTAL, metric] = /^(?:(.*?)\.)?(p99\.9|[^.]*)$/is.exec(text)!;
  return { phase, metric: parseMetrics(metric!)[0]!.name };
}

function announce(design: SweepDesign, resumed: SweepLog | undefined, { yes, dryRun }: SweepFlags): void {
  const { variants, repeats, roundMs, budgetMs, notes } = design;
  const done = resumed?.attempts.filter(({ run, kind, isLeftOut }) => run && kind === "load" && !isLeftOut).length ?? 0;
  const leftMs = Math.max(0, repeats - done / variants.length) * roundMs;
  const time = `about ${formatDuration(leftMs)}${budgetMs ? `, or up to ${formatDuration(budgetMs)} if unclear` : ""}`;
  const size = `${plural(variants.length, "variant")} in ${plural(repeats, "round")}`;
  if (Math.max(leftMs, budgetMs ?? 0) > LONGEST_UNASKED_MS && !(yes || dryRun || resumed)) {
    throw new Failure("usage", `${size} would take ${time}. Vary less, lower --repeat, or confirm with --yes.`);
  }
  say(`${resumed ? `Resuming sweep ${resumed.id} after ${plural(done, "run")}. ` : ""}${size} will take ${time}.`);
  if (dryRun) for (const { name, settings } of variants) say(`  ${name}: ${settings.join(" ") || "as it is"}`);
  for (const note of notes) say(note);
}

/** A base that fails its thresholds is what an upgrade is meant to cure, so only the candidate's count. */
function exitOf({ isFinished, verdict, variants, comparison }: Sweep): number {
  if (!isFinished) return EXIT.interrupted;
  const judged = comparison ? variants.slice(1) : variants;
  if (verdict === "regression" || judged.every((variant) => variant.verdict === "fail")) return EXIT.fail;
  if (variants.some((variant) => variant.verdict === "broken")) return EXIT.broken;
  if (variants.some(({ runs }) => runs.length === 0)) return EXIT.inconclusive;
  return verdict === "ranked" ? EXIT.pass : COMPARISON_EXITS[verdict];
}

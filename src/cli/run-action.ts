import { runGated } from "../experiment/gate.js";
import { EXIT, Failure } from "../failure/failure.js";
import { loadPlan } from "../scenario/compile.js";
import { LiveOutput } from "./live-output.js";
import { overridesOf, present, runOptionsOf } from "./measuring.js";
import { outputsOf, pageHint } from "./output.js";
import { COMPARISON_EXITS, rulesOf } from "./rules.js";
import type { RunFlags } from "./run.js";

export async function run(scenario: string, flags: RunFlags): Promise<number> {
  const plan = loadPlan(scenario, [
    ...overridesOf(flags),
    ...(flags.repeat === undefined ? [] : [`repeat=${flags.repeat}`]),
  ]);
  const [rules, outputs] = [rulesOf(flags), outputsOf(flags)];
  const fleet = flags.listen === undefined ? undefined : (await import("./fleet-flags.js")).fleetOf(flags);
  const isStdoutLoaded = plan.input.kind === "stdout" && !fleet;
  if (isStdoutLoaded && outputs.stdout !== "terminal") {
    throw new Failure("usage", "The load goes to stdout, so the report cannot. Write it with --out FILE.");
  }
  const live = new LiveOutput();
  using metrics =
    flags.metrics === undefined
      ? undefined
      : await (await import("./metrics.js")).serveMetrics(flags.metrics, plan.name);
  if (metrics) live.note(`Serving metrics at ${metrics.url}.`);
  const { record, folder, cutShort, subject } = await runGated(
    plan,
    { baseline: flags.baseline, rules, fleet },
    {
      ...runOptionsOf(flags, live),
      progress(progress) {
        live.progress(progress);
        metrics?.show(progress);
      },
    },
  ).finally(() => live.clear());
  await present(subject, outputs, `${folder}\n${pageHint(folder)}`, isStdoutLoaded);

  if (cutShort?.kind === "interrupted" || cutShort?.kind === "broken") return EXIT[cutShort.kind];
  const exits = [EXIT[record.verdict], COMPARISON_EXITS[subject.comparison?.verdict ?? "no-change"]];
  return exits.includes(EXIT.fail) ? EXIT.fail : Math.max(...exits);
}

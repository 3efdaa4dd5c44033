import type { Command } from "commander";
import {
  givenUnder,
  type OutputFlags,
  RULES_HEADING,
  type RuleFlags,
  type ScenarioFlags,
  withOutput,
  withRules,
  withScenario,
} from "./flags.js";

export interface RunFlags extends OutputFlags, RuleFlags, ScenarioFlags {
  repeat?: string;
  baseline?: string;
  metrics?: string;
  /** Both are set for `measure`. */
  listen?: string;
  generators?: string;
}

export function runCommand(program: Command): void {
  const command = program
    .command("run")
    .summary("measure, store and judge a scenario")
    .description("Measure a scenario, store the run and judge it against its thresholds.");
  asRun(command).addHelpText(
    "after",
    `
Examples:
  tailmark run quickstart
  tailmark run checkout.yaml --repeat 5 --label change=bigger-batches
  tailmark run checkout.yaml --repeat 5 --baseline main --out report.md
  tailmark run soak --metrics 9464
  tailmark run standard --set pipeline.version=1.10.1
  tailmark run standard --set load.phases.burst.rate=50000 --json`,
  );
}

/** What `run` and `measure` share, which is all but where the hosts are. */
export function asRun(command: Command): Command {
  withScenario(command)
    .argument("<scenario>", "a scenario file, or a bundled scenario's name")
    .option("--repeat <n>", "measure n times, each with a fresh pipeline")
    .option("--baseline <name>", "compare the run with this baseline, and fail on a regression")
    .option("--metrics <address>", "serve live figures to Prometheus, at a port on loopback or at host:port");
  return withRules(withOutput(command)).action(async (scenario: string, flags: RunFlags) => {
    // A rule that is silently unused would look like a gate.
    const rule = givenUnder(command, RULES_HEADING);
    if (rule && flags.baseline === undefined) command.error(`error: ${rule} needs --baseline NAME`);
    const { run } = await import("./run-action.js");
    process.exitCode = await run(scenario, flags);
  });
}

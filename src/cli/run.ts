import type { Command } from "commander";

export interface RunFlags {
  set: string[];
  label: string[];
  repeat?: string;
  results: string;
  json?: boolean;
}

const collect = (value: string, earlier: string[]): string[] => [...earlier, value];

export function runCommand(program: Command): void {
  program
    .command("run")
    .summary("measure, store and judge a scenario")
    .description("Measure a scenario, store the run and judge it against its thresholds.")
    .argument("<scenario>", "a scenario file, or a bundled scenario's name")
    .option("--set <key=value>", "change a key of the scenario; may be repeated", collect, [])
    .option("--label <name=value>", "add a note for the ledger; may be repeated", collect, [])
    .option("--repeat <n>", "measure n times, each with a fresh pipeline")
    .option("--results <dir>", "the ledger's folder", "results")
    .option("--json", "print the run record as JSON")
    .addHelpText(
      "after",
      `
Examples:
  tailmark run quickstart
  tailmark run checkout.yaml --repeat 5 --label change=bigger-batches
  tailmark run standard --set pipeline.version=1.10.1
  tailmark run standard --set load.phases.burst.rate=50000 --json`,
    )
    .action(async (scenario: string, flags: RunFlags) => {
      const { run } = await import("./run-action.js");
      process.exitCode = await run(scenario, flags);
    });
}

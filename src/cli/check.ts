import type { Command } from "commander";
import { collect } from "./flags.js";

export interface CheckFlags {
  set?: string[];
  json?: boolean;
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .summary("try a scenario and its surroundings, without load")
    .description("Try the scenario, Java, the disk, Kafka and one line through the pipeline. Nothing is stored.")
    .argument("<scenario>", "a scenario file, or a bundled scenario's name")
    .option("--set <key=value>", "change a key of the scenario; may be repeated", collect)
    .option("--json", "print one JSON document")
    .addHelpText(
      "after",
      `
Examples:
  tailmark check checkout.yaml
  tailmark check checkout.yaml --set ready.limit=15s --json`,
    )
    .action(async (scenario: string, flags: CheckFlags) => {
      const { check } = await import("./check-action.js");
      process.exitCode = await check(scenario, flags);
    });
}

import type { Command } from "commander";
import { collect } from "./flags.js";

export interface GenerateFlags {
  join: string;
  name?: string;
  set: string[];
}

export function generateCommand(program: Command): void {
  program
    .command("generate")
    .summary("write one host's load, for measure")
    .description("Write this host's files at the scenario's rates, and start its pipeline, as measure directs.")
    .argument("<scenario>", "the same scenario as that of measure")
    .requiredOption("--join <address>", "where measure listens; tried for a minute")
    .option("--name <name>", "what the results call this host; by default its host name")
    .option("--set <key=value>", "change a key of the scenario; may be repeated", collect, [])
    .addHelpText(
      "after",
      `
TAILMARK_TOKEN must hold the same secret as for measure.

Examples:
  tailmark generate fleet.yaml --join bench-1:7117
  tailmark generate fleet.yaml --join bench-1:7117 --name web-1`,
    )
    .action(async (scenario: string, flags: GenerateFlags) => {
      await (await import("./generate-action.js")).generate(scenario, flags);
    });
}

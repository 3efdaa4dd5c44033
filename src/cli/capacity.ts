import type { Command } from "commander";
import { collect, type OutputFlags, type ScenarioFlags, withOutput, withScenario } from "./flags.js";

export interface SearchFlags {
  minRate?: string;
  maxRate?: string;
  warmUp?: string;
  trial?: string;
  confirm?: string;
}

export interface CapacityFlags extends OutputFlags, ScenarioFlags, SearchFlags {
  threshold: string[];
}

export const SEARCH_HEADING = "The search for capacity:";

export function withSearch(command: Command): Command {
  return command
    .optionsGroup(SEARCH_HEADING)
    .option("--min-rate <lines/s>", "the lowest rate to try; by default 100")
    .option("--max-rate <lines/s>", "the highest; required on a cluster that Tailmark did not start")
    .option("--warm-up <time>", "before each trial; by default the scenario's, or 3s")
    .option("--trial <time>", "how long each rate is held; by default 10s")
    .option("--confirm <time>", "how long the answer is held; by default three times that");
}

export function capacityCommand(program: Command): void {
  const command = program
    .command("capacity")
    .summary("find the highest rate that meets the thresholds")
    .description("Find the highest rate at which the thresholds hold, nothing is lost and the backlog does not grow.")
    .argument("<scenario>", "a scenario file, or a bundled scenario's name")
    .option("--threshold <condition>", "in place of the scenario's thresholds; may be repeated", collect, []);
  withSearch(withOutput(withScenario(command)))
    .addHelpText(
      "after",
      `
Examples:
  tailmark capacity flume-capacity
  tailmark capacity checkout.yaml --threshold "p99 < 200ms" --out capacity.html
  tailmark capacity staging.yaml --max-rate 50k --json

Exit codes: 0 a capacity or a lower bound, 1 no capacity, 2 bad usage or
scenario, 3 inconclusive, 4 something would not start or broke, 130 interrupted.`,
    )
    .action(async (scenario: string, flags: CapacityFlags) => {
      const { capacity } = await import("./capacity-action.js");
      process.exitCode = await capacity(scenario, flags);
    });
}

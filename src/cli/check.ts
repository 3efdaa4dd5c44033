import type { Command } from "commander";
import { collect } from "./flags.js";

export interface CheckFlags {
  set?: string[];
  flume?: string;
  json?: boolean;
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .summary("try a scenario without load, or read a Flume config")
    .description(
      "Try the scenario, Java, the disk, Kafka and one line through the pipeline. Nothing is stored. " +
        "Given a Flume config, only read it, for keys that do nothing and other traps.",
    )
    .argument("<scenario>", "a scenario file, a bundled scenario's name, or a Flume config")
    .option("--set <key=value>", "change a key of the scenario; may be repeated", collect)
    .option("--flume <version>", "the Flume that a config is for; by default the newest")
    .option("--json", "print one JSON document")
    .addHelpText(
      "after",
      `
Examples:
  tailmark check checkout.yaml
  tailmark check checkout.yaml --set ready.limit=15s --json
  tailmark check /etc/flume/conf/flume.conf --flume 1.9.0`,
    )
    .action(async (scenario: string, flags: CheckFlags) => {
      const { check } = await import("./check-action.js");
      process.exitCode = await check(scenario, flags);
    });
}

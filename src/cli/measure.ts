import type { Command } from "commander";
import { asRun } from "./run.js";

export function measureCommand(program: Command): void {
  const command = program
    .command("measure")
    .summary("measure generators on many hosts as one run")
    .description("Wait for the generators, start them together, read Kafka, and store and judge one run.")
    .requiredOption("--listen <address>", "where generators join: host:port, or a port on loopback")
    .requiredOption("--generators <n>", "how many there are, or their names with commas between");
  asRun(command).addHelpText(
    "after",
    `
TAILMARK_TOKEN must hold a secret of 16 characters or more, the same on every host.

Examples:
  tailmark measure fleet.yaml --listen 0.0.0.0:7117 --generators 6
  tailmark measure fleet.yaml --listen 0.0.0.0:7117 --generators web-1,web-2`,
  );
}

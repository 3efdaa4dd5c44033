#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { EXIT, Failure } from "../failure/failure.js";
import { baselineCommand } from "./baseline.js";
import { capacityCommand } from "./capacity.js";
import { checkCommand } from "./check.js";
import { compareCommand } from "./compare.js";
import { generateCommand } from "./generate.js";
import { historyCommand } from "./history.js";
import { initCommand } from "./init.js";
import { measureCommand } from "./measure.js";
import { reportCommand } from "./report.js";
import { runCommand } from "./run.js";
import { sweepCommand } from "./sweep.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

// A command's file only declares it, and imports the work when it is called, so that --help stays instant.
const program = new Command("tailmark")
  .description("Measure the end-to-end latency of a log pipeline that delivers to Kafka.")
  .version(version)
  .exitOverride()
  .showHelpAfterError("(add --help for usage)")
  .addHelpText(
    "after",
    `
Examples:
  tailmark run quickstart
  tailmark run checkout.yaml --repeat 5
  tailmark baseline set main latest
  tailmark run checkout.yaml --repeat 5 --baseline main
  tailmark sweep checkout.yaml --vary pipeline.version=1.10.1,1.11.0
  tailmark capacity checkout.yaml

Exit codes: 0 pass, 1 fail, 2 bad usage or scenario, 3 inconclusive,
4 something would not start or broke, 130 interrupted.`,
  );
initCommand(program);
checkCommand(program);
runCommand(program);
sweepCommand(program);
capacityCommand(program);
baselineCommand(program);
compareCommand(program);
historyCommand(program);
reportCommand(program);
measureCommand(program);
generateCommand(program);

// A closed pipe or terminal must not end a run before it is stored.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.usage;
  } else {
    console.error(error instanceof Failure ? error.message : error);
    process.exitCode = EXIT[error instanceof Failure ? error.kind : "broken"];
  }
}

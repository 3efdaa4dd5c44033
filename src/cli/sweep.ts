import type { Command } from "commander";
import { SEARCH_HEADING, type SearchFlags, withSearch } from "./capacity.js";
import {
  collect,
  givenUnder,
  type OutputFlags,
  type RuleFlags,
  type ScenarioFlags,
  withOutput,
  withRules,
  withScenario,
} from "./flags.js";

export interface SweepFlags extends OutputFlags, RuleFlags, ScenarioFlags, SearchFlags {
  vary: string[];
  only?: string;
  repeat?: string;
  seed: string;
  rank: string;
  untilClear?: string;
  capacity?: boolean;
  resume?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export function sweepCommand(program: Command): void {
  const command = program
    .command("sweep")
    .summary("rank variants, or sign off an upgrade")
    .description("Measure variants of a scenario in turn, and rank them. Of two, judge the second against the first.")
    .argument("<scenarios...>", "a scenario file or a bundled scenario's name; each further one is a variant")
    .option("--vary <key=a,b>", "try each value of a key; several make a grid", collect, [])
    .option("--only <names>", "take these of the scenario's variants, in this order");
  withScenario(command)
    .option("--repeat <n>", "how many rounds; by default the scenario's repeat, or 5")
    .option("--seed <n>", "decides the order within each round", "1")
    .option("--rank <[phase.]metric>", "the figure to rank by", "p99")
    .option("--until-clear <time>", "with two variants, add rounds until the answer is clear or this time is up")
    .option("--capacity", "also find each variant's capacity, in every round")
    .option("--resume", "go on with this same sweep, or if it has ended report it again")
    .option("--dry-run", "list the variants and the time that they will take, and stop")
    .option("--yes", "allow a sweep of over 12 hours");
  withSearch(withRules(withOutput(command)))
    .addHelpText(
      "after",
      `
Unless --gate is given, a clearly longer GC pause is a regression too.

Examples:
  tailmark sweep flume-gate --vary vars.batchSize=100,1000 --vary vars.lingerMs=0,5
  tailmark sweep flume-gate --vary pipeline.version=1.10.1,1.11.0 --until-clear 20m
  tailmark sweep flume-gate --vary pipeline.java=/opt/jdk-17,/opt/jdk-25 --capacity
  tailmark sweep ../base/checkout.yaml checkout.yaml --out report.md
  tailmark sweep sweep-flume-parts --out parts.html

Exit codes: 0 ranked, no change or an improvement, 1 a regression or no variant
passes, 2 bad usage or scenario, 3 inconclusive, 4 a variant would not start or
broke, 130 interrupted.`,
    )
    .action(async (scenarios: string[], flags: SweepFlags) => {
      flags.capacity ||= /^capacity$/i.test(flags.rank);
      const idle = givenUnder(command, SEARCH_HEADING);
      if (idle && !flags.capacity) command.error(`error: ${idle} needs --capacity`);
      const { sweep } = await import("./sweep-action.js");
      process.exitCode = await sweep(scenarios, flags, command.getOptionValueSource("gate") === "cli");
    });
}

import type { Command } from "commander";
import { type OutputFlags, RUN_NAMES, type RuleFlags, withOutput, withRules } from "./flags.js";

export function compareCommand(program: Command): void {
  const command = program
    .command("compare")
    .summary("tell a regression from noise")
    .description("Compare runs or baselines with the first one, and say whether they got worse.")
    .argument("<base>", "the run or baseline to judge against")
    .argument("<candidates...>", "one or more to judge");
  withRules(withOutput(command))
    .addHelpText(
      "after",
      `
${RUN_NAMES}

Examples:
  tailmark compare main latest
  tailmark compare latest~1 latest --json
  tailmark compare main jdk-21 jdk-25 --out comparison.md --out junit.xml
  tailmark compare main latest --gate p99,max --min-effect 20% --floor 5ms

Exit codes: 0 no change or an improvement, 1 a regression, 2 a missing run or
different workloads, 3 inconclusive.`,
    )
    .action(async (base: string, candidates: string[], flags: OutputFlags & RuleFlags) => {
      const { compare } = await import("./compare-action.js");
      process.exitCode = await compare([base, ...candidates], flags);
    });
}

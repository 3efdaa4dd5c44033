import { type Command, Option } from "commander";
import {
  givenUnder,
  type OutputFlags,
  RULES_HEADING,
  RUN_NAMES,
  type RuleFlags,
  withOutput,
  withRules,
} from "./flags.js";

export interface ReportFlags extends OutputFlags, RuleFlags {
  compare?: boolean;
  history?: boolean;
}

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .summary("render stored runs, a comparison or a history")
    .description("Render what the ledger holds. It exits 0 whatever the verdicts are.")
    .argument("[names...]", "runs or baselines; without any, the latest run")
    .option("--compare", "report the comparison of the names with the first")
    .addOption(new Option("--history", "report the history of the scenario named, or of all").conflicts("compare"));
  withRules(withOutput(command))
    .addHelpText(
      "after",
      `
${RUN_NAMES}

Examples:
  tailmark report
  tailmark report latest --out report.html
  tailmark report latest --format hlog --out latest.hlog
  tailmark report --compare main latest --format markdown
  tailmark report --history checkout-logs --out ledger.csv`,
    )
    .action(async (names: string[], flags: ReportFlags) => {
      const rule = givenUnder(command, RULES_HEADING);
      if (rule && !flags.compare && !flags.history) command.error(`error: ${rule} needs --compare or --history`);
      const { report } = await import("./report-action.js");
      await report(names, flags);
    });
}

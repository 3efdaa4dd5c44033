import { type Command, Option } from "commander";
import type { Verdict } from "../record/run-record.js";
import { collect, type OutputFlags, type RuleFlags, withEffect, withOutput } from "./flags.js";

export interface HistoryFlags extends OutputFlags, Omit<RuleFlags, "gate"> {
  label?: string[];
  pipeline?: string;
  verdict?: Verdict;
  since?: string;
  until?: string;
  last?: string;
  metric?: string;
  phase?: string;
  baseline?: string;
}

export const TREND_METRICS = "p50,p99";

export function historyCommand(program: Command): void {
  const command = program
    .command("history")
    .summary("list the ledger, and where it shifted")
    .description("List a scenario's runs, draw their trend, and mark shifts and drift.")
    .argument("[scenario]", "a scenario's name; without it, all of them");
  withOutput(command)
    .option("--metric <metrics>", "the figures to follow", TREND_METRICS)
    .option("--phase <name>", "follow one phase in place of the total")
    .option("--baseline <name>", "measure drift from this, in place of the scenario's baselines")
    .optionsGroup("Which runs:")
    .option("--label <name[=value]>", "with this label; may be repeated", collect)
    .option("--pipeline <text>", 'whose pipeline, version or JDK holds this text, as "JDK 17"')
    .addOption(new Option("--verdict <verdict>", "with this verdict").choices(["pass", "fail", "inconclusive"]))
    .option("--since <when>", "from a day in UTC (2027-01-31), an instant, or a time ago (7d)")
    .option("--until <when>", "up to and including that")
    .option("--last <n>", "only the newest n");
  withEffect(command)
    .addHelpText(
      "after",
      `
Examples:
  tailmark history checkout-logs
  tailmark history checkout-logs --label branch=main --since 30d
  tailmark history checkout-logs --metric p95,max --phase burst
  tailmark history --out ledger.csv`,
    )
    .action(async (scenario: string | undefined, flags: HistoryFlags) => {
      const { history } = await import("./history-action.js");
      await history(scenario, flags);
    });
}

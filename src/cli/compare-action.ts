import { select } from "../ledger/references.js";
import { comparisonSubject } from "../ledger/subjects.js";
import type { OutputFlags, RuleFlags } from "./flags.js";
import { deliver, ledgerOf, outputsOf } from "./output.js";
import { COMPARISON_EXITS, rulesOf } from "./rules.js";

export async function compare(references: string[], flags: OutputFlags & RuleFlags): Promise<number> {
  const [ledger, rules, outputs] = [ledgerOf(flags), rulesOf(flags), outputsOf(flags)];
  const selections = references.map((reference) => select(ledger, reference));
  const subject = comparisonSubject(ledger, selections, rules);
  await deliver(subject, outputs);
  return COMPARISON_EXITS[subject.comparison.verdict];
}

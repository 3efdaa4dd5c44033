import { Failure } from "../failure/failure.js";
import { select } from "../ledger/references.js";
import { runsSubject } from "../ledger/subjects.js";
import { compare } from "./compare-action.js";
import { history } from "./history-action.js";
import { deliver, ledgerOf, outputsOf } from "./output.js";
import type { ReportFlags } from "./report.js";

export async function report(names: string[], flags: ReportFlags): Promise<void> {
  if (flags.history) {
    if (names.length > 1) throw new Failure("usage", "--history takes one scenario, or none for all of them.");
    await history(names[0], flags);
  } else if (flags.compare) {
    if (names.length < 2)
      throw new Failure("usage", "--compare needs two names, as in: tailmark report --compare main latest");
    await compare(names, flags);
  } else {
    const outputs = outputsOf(flags);
    const runs = (names.length > 0 ? names : ["latest"]).flatMap((name) => select(ledgerOf(flags), name).runs);
    await deliver(runsSubject(runs), outputs);
  }
}

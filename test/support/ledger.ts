import { cpSync } from "node:fs";
import { join } from "node:path";
import { simulatedRun, storeRun } from "../../bench/support/simulated-runs.js";
import { ROOT, workspace } from "./workspace.js";

export { noiseOf, simulatedRun, verdictShares } from "../../bench/support/simulated-runs.js";

/** A ledger that holds one real run of Flume, as the first release stored it. */
export const FORMAT_1 = join(ROOT, "test/fixtures/format-1");

/** A workspace whose commands find no Java, nor any other program unless they are given a PATH. */
export function ledgerSpace() {
  const space = workspace();
  const results = join(space.dir, "results");
  return {
    ...space,
    results,
    /** Stores a simulated run an hour into the ledger's time, with any fields replaced. */
    add(hour, simulation = {}, fields = {}) {
      const record = { ...simulatedRun({ hour, ...simulation }), ...fields };
      return { ...record, folder: storeRun(results, record) };
    },
    copy: (from) => cpSync(from, results, { recursive: true }),
    cli: (...args) => space.tailmark(args, { PATH: "", JAVA_HOME: "" }),
  };
}

import { LIMITS } from "./limits.js";
import type { Scenario } from "./schema.js";
import { FOREVER } from "./schema-load.js";
import type { Source } from "./source.js";

const TEN_YEARS_MS = 3650 * 86_400_000;

/** A phase that has no end gets as long as markers can number its lines, so that nothing downstream needs an infinity. */
export function endlessMs({ load }: Scenario, index: number, source: Source): number {
  const { rate, bursts, warmup } = load.phases[index]!;
  const peakRate = typeof rate === "number" ? Math.max(rate, bursts?.rate ?? 0) : 0;
  const problem = (message: string): void => source.report(["load", "phases", index, "duration"], message);
  if (index < load.phases.length - 1) problem(`can be ${FOREVER} only in the last phase.`);
  else if (warmup || peakRate === 0) problem(`can be ${FOREVER} only in a measured phase with a steady rate above 0.`);
  else if (load.spool || load.rotation === "none") {
    problem(`can be ${FOREVER} only with files that rotate: others would fill the disk.`);
  }
  // Half of the numbers are left for the phases before it.
  return Math.min(TEN_YEARS_MS, Math.floor(LIMITS.lines / 2 / peakRate) * 1000);
}

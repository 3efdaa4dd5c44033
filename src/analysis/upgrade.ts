import { metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import type { ChangeVerdict } from "./change.js";
import { type Comparison, compare } from "./comparison.js";
import { workloadDifferences } from "./differences.js";
import type { Rules } from "./rules.js";
import type { Entrant, SweepJudgement } from "./sweep.js";

const WORST_FIRST: ChangeVerdict[] = ["regression", "inconclusive", "improvement", "no-change"];

export interface UpgradeRules extends Rules {
  /** Metrics that gate only if both variants have them, as a pipeline with no JVM has no GC. */
  alsoGate: string[];
}

type Upgrade = Pick<SweepJudgement, "verdict" | "reasons" | "comparison" | "capacityComparison">;

/** The second variant against the first. Nothing if their loads differ, since neither is then the other's upgrade. */
export function judgeUpgrade(
  base: Entrant,
  candidate: Entrant,
  { alsoGate, ...rules }: UpgradeRules,
): Upgrade | undefined {
  const missing = [base, candidate].find(({ runs, failure }) => runs.length === 0 || failure !== undefined);
  if (missing) return { verdict: "inconclusive", reasons: [`${missing.name} could not be measured.`] };
  const hasSearches = base.searches.length > 0 && candidate.searches.length > 0;
  // Latency and capacity are two chances of a false alarm.
  const repeats = [...base.runs, ...candidate.runs].flatMap((run) => run.repeats);
  const known = alsoGate.filter((name) =>
    repeats.every(({ total }) => typeof metricNamed(name)?.of(total) === "number"),
  );
  const shared = { ...rules, gate: [...rules.gate, ...known], falseAlarms: rules.falseAlarms / (hasSearches ? 2 : 1) };
  const compared = (of: (entrant: Entrant) => RunRecord[]): Comparison | undefined => {
    const [before, after] = [base, candidate].map((entrant) => ({ name: entrant.name, runs: of(entrant) }));
    const changes = workloadDifferences(before!.runs[0]!.setup.workload, after!.runs[0]!.setup.workload);
    return changes.length > 0 ? undefined : compare(before!, [after!], shared);
  };
  const comparison = compared(({ runs }) => runs);
  if (!comparison) return undefined;
  const capacityComparison = hasSearches ? compared(({ searches }) => searches) : undefined;
  const parts: Pick<Comparison, "verdict" | "reasons">[] = [comparison];
  if (hasSearches) {
    const unlike = "The two capacities cannot be compared, since their thresholds or trials differ.";
    parts.push(capacityComparison ?? { verdict: "inconclusive", reasons: [unlike] });
  }
  const verdict = WORST_FIRST.find((each) => parts.some((part) => part.verdict === each))!;
  const reasons = new Set(parts.flatMap((part) => (part.verdict === verdict ? part.reasons : [])));
  return { verdict, reasons: [...reasons], comparison, capacityComparison };
}

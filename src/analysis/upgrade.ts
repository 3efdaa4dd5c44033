import { metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import { type Comparison, compare, type Outcome, worst } from "./comparison.js";
import { workloadDifferences } from "./differences.js";
import type { Rules } from "./rules.js";
import type { Entrant, SweepJudgement } from "./sweep.js";

export interface UpgradeRules extends Rules {
  /** Metrics that can fail an upgrade, but cannot hold its verdict back: a short run may see no GC, or have no JVM. */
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
  const falseAlarms = rules.falseAlarms / (hasSearches ? 2 : 1);
  const compared = (of: "runs" | "searches", more: string[] = []): Comparison | undefined => {
    const [before, after] = [base[of], candidate[of]];
    if (workloadDifferences(before[0]!.setup.workload, after[0]!.setup.workload).length > 0) return undefined;
    const gate = [...rules.gate, ...more];
    return compare({ name: base.name, runs: before }, [{ name: candidate.name, runs: after }], {
      ...rules,
      gate,
      falseAlarms,
    });
  };

  const probed = alsoGate.filter((name) => isInEvery([...base.runs, ...candidate.runs], name));
  let comparison = compared("runs", probed);
  if (!comparison) return undefined;
  if (comparison.verdict === "inconclusive" && probed.length > 0) {
    const without = compared("runs")!;
    const labels = probed.map((name) => metricNamed(name)!.label).join(" and ");
    const note = `The ${labels} had no say: it is too noisy to tell. Longer phases would.`;
    // Taking a regression from here too would be a second chance of a false alarm.
    if (without.verdict === "no-change" || without.verdict === "improvement") {
      comparison = { ...without, reasons: [...without.reasons, note] };
    }
  }

  const capacityComparison = hasSearches ? compared("searches") : undefined;
  const unlike: Outcome = {
    verdict: "inconclusive",
    reasons: ["The two capacities cannot be compared, since their thresholds or trials differ."],
  };
  const parts = [comparison, ...(hasSearches ? [capacityComparison ?? unlike] : [])];
  const verdict = worst(parts);
  const reasons = new Set(parts.flatMap((part) => (part.verdict === verdict ? part.reasons : [])));
  return { verdict, reasons: [...reasons], comparison, capacityComparison };
}

function isInEvery(runs: RunRecord[], metric: string): boolean {
  return runs.every(({ repeats }) => repeats.every(({ total }) => metricNamed(metric)!.of(total) !== null));
}

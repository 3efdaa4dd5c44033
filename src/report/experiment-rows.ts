import { inRankOrder, type Sweep } from "../analysis/sweep.js";
import type { Capacity } from "../record/capacity.js";
import { metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import type { Subject } from "./subject.js";

export type Row = (string | number | null)[];

/** The CSV of a sweep, or of one capacity search. Any other subject has none here. */
export function experimentRows(subject: Subject): Row[] | undefined {
  if (subject.kind !== "runs") return undefined;
  const [run, ...others] = subject.runs;
  const rows = subject.sweep
    ? sweepRows(subject.sweep)
    : run?.capacity && others.length === 0
      ? capacityRows(run, run.capacity)
      : undefined;
  return rows?.map((row) => row.map((cell) => (typeof cell === "number" ? Number(cell.toFixed(3)) : cell)));
}

function sweepRows({ id, scenario, verdict, variants, rankedBy }: Sweep): Row[] {
  const head = [
    ...["sweep", "scenario", "sweep_verdict", "variant", "settings", "verdict", "rank", "tied_with", "outdone_by"],
    ...["repeats", "phase", "metric", "unit", "value", "low", "high", "at_least"],
  ];
  const rows = inRankOrder(variants, rankedBy).flatMap((variant) => {
    const about = [
      ...[id, scenario, verdict, variant.name, variant.settings.join("; "), variant.verdict, variant.rank],
      ...[variant.tiedWith.join("; "), variant.outdoneBy.join("; "), variant.runs.length],
    ];
    const figures = variant.figures.map(
      ({ phase, metric, value, low, high, atLeast = false }): Row => [
        phase,
        metric,
        metricNamed(metric)!.unit,
        value,
        low,
        high,
        String(atLeast),
      ],
    );
    return (figures.length > 0 ? figures : [Array<null>(7).fill(null)]).map((cells) => [...about, ...cells]);
  });
  return [head, ...rows];
}

function capacityRows({ id, scenario }: RunRecord, capacity: Capacity): Row[] {
  const head = [
    ...["run", "scenario", "capacity_per_second", "capacity_mb_per_second", "at_least", "saturated", "trial"],
    ...["target_per_second", "long", "outcome", "served_per_second", "p50_ms", "p99_ms", "max_ms", "cpu_cores"],
    ...["machine_busy_percent", "reasons"],
  ];
  const { linesPerSecond, megabytesPerSecond, atLeast, saturated } = capacity;
  const rows = capacity.trials.map(({ latencyMs, ...trial }, index) =>
    [
      ...[id, scenario, linesPerSecond, megabytesPerSecond, String(atLeast), saturated.by, index + 1],
      ...[trial.linesPerSecond, String(trial.isLong), trial.outcome, trial.servedPerSecond],
      ...[latencyMs?.p50, latencyMs?.p99, latencyMs?.max, trial.cores, trial.machineBusy, trial.reasons.join(" ")],
    ].map((cell) => cell ?? null),
  );
  return [head, ...rows];
}

import type { Step } from "../analysis/capacity-search.js";
import { isLatency, metricNamed } from "../record/metric.js";
import type { Phase } from "../record/setup.js";
import { isWindowed, type Threshold } from "../record/threshold.js";
import type { Plan } from "../scenario/plan.js";

export interface TrialTimes {
  warmUpMs: number;
  trialMs: number;
  confirmMs: number;
}

/** A scenario as a capacity search uses it: all but its rates, and what belongs to its own timetable. */
export interface TrialShape {
  plan: Plan;
  /** The scenario's fastest measured phase. A trial takes its name, and so its thresholds. */
  phase: Phase;
  leftOut: string[];
}

export function trialShapeOf(plan: Plan, { trialMs }: TrialTimes): TrialShape {
  const { phases, endless: _, faults = [], absences, ...workload } = plan.workload;
  const phase = phases
    .filter(({ warmup }) => !warmup)
    .reduce((fastest, each) => (rateOf(each) > rateOf(fastest) ? each : fastest));
  const applies = (threshold: Threshold): boolean =>
    (threshold.phase ?? phase.name) === phase.name &&
    threshold.times === undefined &&
    // A trial at a low rate would fail it for being low.
    (threshold.metric !== "rate" || threshold.percent) &&
    (!isWindowed(threshold) || Math.max(threshold.window.forMs, threshold.window.overMs) <= trialMs);
  return {
    plan: {
      ...plan,
      workload: { ...workload, phases: [] },
      thresholds: plan.thresholds.filter(applies),
      faults: [],
      repeat: 1,
    },
    phase,
    leftOut: [
      ...plan.thresholds.flatMap((threshold) => (applies(threshold) ? [] : `"${threshold.text}"`)),
      ...(faults.length > 0 ? ["the faults"] : []),
      ...(phases[0]!.lines === undefined ? [] : ["the backlog"]),
      ...(absences ? ["files that are idle or late"] : []),
    ],
  };
}

export function rateOf({ fromRate, toRate }: Phase): number {
  return Math.max(fromRate, toRate);
}

/** The warm-up climbs to the rate, so that a cold pipeline does not begin the trial behind. */
export function trialPlan({ plan, phase }: TrialShape, { linesPerSecond, isLong }: Step, times: TrialTimes): Plan {
  const { name, poissonSeed } = phase;
  const atRate = {
    fromRate: linesPerSecond,
    toRate: linesPerSecond,
    ...(poissonSeed !== undefined && { poissonSeed }),
  };
  const phases: Phase[] = [
    { name: `before ${name}`, ...atRate, fromRate: linesPerSecond / 10, durationMs: times.warmUpMs, warmup: true },
    { name, ...atRate, durationMs: isLong ? times.confirmMs : times.trialMs, warmup: false },
  ];
  return { ...plan, workload: { ...plan.workload, phases: phases.filter(({ durationMs }) => durationMs > 0) } };
}

/** The longest that any threshold lets a line take. */
export function latencyAllowedMs({ thresholds }: Plan): number | undefined {
  const limits = thresholds.filter(({ metric }) => isLatency(metricNamed(metric)!));
  return limits.length > 0 ? Math.max(...limits.map(({ limit }) => limit)) : undefined;
}

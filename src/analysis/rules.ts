import type { Metric } from "../record/metric.js";

/** What counts as a change. Shares are fractions: 0.1 is 10%. */
export interface Rules {
  /** The metrics that decide the verdict. Loss always does. */
  gate: string[];
  /** A regression is larger than this share. */
  minEffect: number;
  /** `no-change` rules out getting worse by this share. */
  tolerance: number;
  /** A change of latency up to this size never matters, whatever its share. */
  floorMs: number;
  /** How often a whole comparison of equal things may call them different. */
  falseAlarms: number;
  acceptHardware: boolean;
}

export const CPU_PER_LINE = "cpuPerMillion";

/** A change of CPU up to this share of a core never matters. An idle runtime's own chores come to as much. */
export const FLOOR_CORES = 0.02;

export const DEFAULT_RULES: Rules = {
  gate: ["p50", "p95", "p99", "lost", CPU_PER_LINE],
  minEffect: 0.1,
  tolerance: 0.25,
  floorMs: 2,
  falseAlarms: 0.05,
  acceptHardware: false,
};

/** The size, in the metric's unit, that a change from `level` has to pass to be more than `share` of it. */
export function sizeThatMatters(metric: Metric, level: number, share: number, rules: Rules): number {
  return Math.max(share * Math.abs(level), metric.floor ?? (metric.unit === "ms" ? rules.floorMs : 0));
}

import type { LatencyMs } from "./run-record.js";

/** `unvouched` is a trial in which the harness could not do its job, so it says nothing of the pipeline. */
export type TrialOutcome = "held" | "failed" | "unvouched";

/** One rate, tried on a fresh topic. */
export interface Trial {
  linesPerSecond: number;
  /** The longer kind, which confirms an answer. */
  isLong: boolean;
  outcome: TrialOutcome;
  /** Why it did not hold. */
  reasons: string[];
  /** What came through, where a backlog grew. The limit is likely to be near it. */
  servedPerSecond?: number;
  latencyMs?: LatencyMs;
  /** The pipeline's CPU in cores, and how busy the whole machine was in percent. */
  cores?: number;
  machineBusy?: number;
  /** Its run's folder, inside the search's. */
  folder?: string;
}

/** What stopped the search from going higher. `ceiling` is the highest rate that it was allowed. */
export interface Saturation {
  by: "pipeline" | "broker" | "machine" | "harness" | "ceiling";
  evidence: string[];
}

/** The highest rate at which the thresholds hold, nothing is lost and the backlog does not grow. */
export interface Capacity {
  /** Null when no rate was confirmed, which is not a capacity of zero. */
  linesPerSecond: number | null;
  megabytesPerSecond: number | null;
  /** Something other than the pipeline and its broker gave out first, so they may do more. */
  atLeast: boolean;
  saturated: Saturation;
  /** In the order of trying. */
  trials: Trial[];
}

export type Operator = "<" | "<=" | ">" | ">=" | "==";

/** A condition that a run must meet, parsed from text such as `burst.p99 < 500ms`. */
export interface Threshold {
  text: string;
  /** Absent for the total. */
  phase?: string;
  metric: string;
  operator: Operator;
  /** In the metric's unit, or with `percent` as a share of the lines written or of the target rate. */
  limit: number;
  percent: boolean;
  /** Set when `limit` is a multiple of the same figure in this phase, or in the baseline that has yet to be read. */
  times?: string;
}

/** One that must hold in window after window. It fails once it has been broken for `forMs` on end. */
export interface WindowThreshold extends Threshold {
  window: { overMs: number; forMs: number; stops: boolean };
}

export function isWindowed(threshold: Threshold): threshold is WindowThreshold {
  return "window" in threshold;
}

/** Windows on end that broke a limit, timed from the schedule's start. */
export interface Breach {
  atMs: number;
  forMs: number;
}

/** How a threshold over windows fared in one repeat. */
export interface WindowResult {
  text: string;
  verdict: "pass" | "fail" | "inconclusive";
  /** How many were judged. */
  windows: number;
  /** They cover less than the time for which it must be broken. */
  isTooShort: boolean;
  limitMs: number | null;
  /** Null when the worst window's figure fell on a line that had not come, or when none was judged. */
  worstMs: number | null;
  /** The longest. */
  breach?: Breach;
}

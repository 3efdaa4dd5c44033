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
}

/** A steady rise, as the straight line that best fits it. */
export interface Creep {
  metric: "p50" | "p99";
  fromMs: number;
  toMs: number;
  perHourMs: number;
}

/** How latency went over a long phase at one rate, in equal steps. A step in which no line arrived has null. */
export interface Trend {
  phase: string;
  stepMs: number;
  p50Ms: (number | null)[];
  p99Ms: (number | null)[];
  creeps: Creep[];
}

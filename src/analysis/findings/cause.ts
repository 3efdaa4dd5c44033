import type { Finding } from "../../record/run-record.js";
import { formatMs } from "../../record/units.js";
import type { Evidence, PhaseEvidence } from "./evidence.js";

/** Evidence for a cause, before it is known to matter. */
export interface Suspicion extends Pick<Finding, "summary" | "evidence" | "remedy"> {
  /** What it adds to the mean latency. */
  costMs: number;
  /** What it adds to a few lines, for a cause that matters even when the mean hardly shows it. */
  spikeMs?: number;
}

export interface Cause {
  id: string;
  inPhase?(phase: PhaseEvidence): Suspicion | undefined;
  /** For evidence that is kept only for the run as a whole. */
  inRun?(run: Evidence): Suspicion | undefined;
}

export function ms(valueMs: number): string {
  return `${formatMs(valueMs)} ms`;
}

/** Those that apply, as one paragraph. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

export function describeGrowth({ growth }: PhaseEvidence): string | undefined {
  return growth && `A backlog grew: the fastest lines went from ${ms(growth.fromMs)} to ${ms(growth.toMs)}.`;
}

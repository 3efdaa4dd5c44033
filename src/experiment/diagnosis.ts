import type { Finding, StoredRun } from "../record/run-record.js";
import type { Plan } from "../scenario/plan.js";

/** `folder` holds the run's timeline. */
export function findingsOf(plan: Plan, _run: StoredRun, _folder: string): Finding[] {
  return plan.pipeline.flatMap((spec) => spec.findings ?? []);
}

import type { Books } from "../measure/books.js";
import type { Diagnosis, Finding, StoredRun } from "../record/run-record.js";
import type { Plan } from "../scenario/plan.js";

export function findingsOf(plan: Plan, _run: StoredRun, _folder: string): Finding[] {
  return plan.pipeline.flatMap((spec) => spec.findings ?? []);
}

/** `folder` holds the run's timeline. */
export function diagnose(plan: Plan, _books: Books, run: StoredRun, folder: string): Diagnosis {
  return { findings: findingsOf(plan, run, folder) };
}

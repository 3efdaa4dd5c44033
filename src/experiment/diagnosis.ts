import { channelNeed } from "../analysis/channel-need.js";
import { findingsIn } from "../analysis/findings/rank.js";
import { readTimeline } from "../ledger/runs.js";
import type { Books } from "../measure/books.js";
import { stagesOf } from "../measure/stages.js";
import type { Diagnosis, StoredRun } from "../record/run-record.js";
import type { Plan } from "../scenario/plan.js";
import { settingsOf } from "./pipeline-settings.js";
import { witnessesOf } from "./timestamps.js";

/** `folder` holds the run's timeline. */
export function diagnose(plan: Plan, books: Books, { record }: StoredRun, folder: string): Diagnosis {
  const { workload, pipeline, kafka } = record.setup;
  const settings = settingsOf(plan, pipeline);
  const measured = {
    stages: stagesOf(books, workload.phases, witnessesOf(plan, settings)),
    routes: books.routes.figures(kafka),
    ...(!settings.ownProducer && { channelNeed: channelNeed(workload) }),
  };
  const causes = findingsIn({ ...record, ...measured }, readTimeline(folder), settings);
  // What was measured to cost time comes before what a config only suggests.
  return { ...measured, findings: [...causes, ...plan.pipeline.flatMap((spec) => spec.findings ?? [])] };
}

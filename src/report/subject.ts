import type { Comparison } from "../analysis/comparison.js";
import type { History } from "../analysis/history.js";
import type { Sweep } from "../analysis/sweep.js";
import type { RunRecord, StoredRun } from "../record/run-record.js";
import type { TimelineEntry } from "../record/timeline.js";
import { capacityDocument } from "./capacity-document.js";
import { comparisonDocument } from "./comparison-document.js";
import type { Document } from "./document.js";
import { historyDocument, type Listing } from "./history-document.js";
import { runDocument } from "./run-document.js";
import { sweepDocument } from "./sweep-document.js";

/** A run with its bulky parts, which are read only by the formats that need them. */
export interface DetailedRun extends StoredRun {
  timeline(): TimelineEntry[];
}

/** What a report is about. A run's `comparison` is the one with its baseline. With `sweep`, the runs are its evidence. */
export type Subject = { details: (() => DetailedRun)[] } & (
  | { kind: "runs"; runs: RunRecord[]; comparison?: Comparison; sweep?: Sweep; comparedDetails?: (() => DetailedRun)[] }
  | { kind: "comparison"; comparison: Comparison }
  | { kind: "history"; history: History; listing: Listing }
);

export function documentOf(subject: Subject): Document {
  if (subject.kind === "history") return historyDocument(subject.history, subject.listing);
  if (subject.kind === "runs" && subject.sweep) return sweepDocument(subject.sweep);
  const ofRun = (run: RunRecord): Document => (run.capacity ? capacityDocument(run, run.capacity) : runDocument(run));
  return [
    ...(subject.kind === "runs" ? subject.runs.flatMap(ofRun) : []),
    ...(subject.comparison ? comparisonDocument(subject.comparison) : []),
  ];
}

export function dataOf(subject: Subject): unknown {
  if (subject.kind === "history") return subject.history;
  if (subject.kind === "comparison") return subject.comparison;
  const { runs, comparison, sweep } = subject;
  return sweep ?? (runs.length === 1 ? { ...runs[0]!.capacity, ...runs[0], comparison } : runs);
}

import type { LiveFigures } from "../report/progress.js";
import type { Plan } from "../scenario/plan.js";
import type { Journal } from "./journal.js";

export function liveFigures({ workload }: Plan, journal: Journal, nowUs: number): LiveFigures {
  const { accountant, reader, faults, course } = journal;
  const { delivered, duplicates, lastMarkerUs } = accountant;
  return {
    written: Math.max(journal.written, delivered),
    delivered,
    duplicates,
    latencies: workload.phases.flatMap(({ warmup }, phase) => (warmup ? [] : accountant.latencyOf(phase))),
    sinceArrivalMs: (nowUs - lastMarkerUs) / 1000,
    readerBehindMs: (nowUs - reader.caughtUpUs) / 1000,
    faults: faults.underWay,
    alarms: course.windows.map(({ threshold, isFailing }) => ({ text: threshold.text, isFailing })),
  };
}

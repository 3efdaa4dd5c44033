import type { Ending, Judgement, Measurement, RepeatRecord, RunHistograms } from "../record/run-record.js";
import type { Threshold } from "../record/threshold.js";
import { formatCount, plural } from "../record/units.js";
import { type JudgedThreshold, judgeThreshold } from "./thresholds.js";
import { harnessTrouble } from "./validity.js";

/**
 * Proven loss fails a run whatever else happened. Short of that, a run that was cut short or that the harness cannot
 * vouch for is inconclusive, and only a run that is neither is failed for its speed.
 */
export function judge(
  measurement: Measurement,
  histograms: RunHistograms,
  thresholds: readonly Threshold[],
  cutShort?: Ending,
): Judgement & { partial: boolean } {
  const { repeats } = measurement;
  const eachRepeat = (reasonsOf: (repeat: RepeatRecord) => string[]): string[] =>
    repeats.flatMap((repeat, index) =>
      reasonsOf(repeat).map((reason) => (repeats.length > 1 ? `Repeat ${index + 1}: ${reason}` : reason)),
    );
  const stop = cutShort ?? repeats.at(-1)?.ending;
  const unfinished = stop && "cause" in stop ? [stop.cause] : [];
  const stoppedEarly = repeats.flatMap((repeat) => repeat.stoppedEarly ?? []);
  const trouble = eachRepeat(harnessTrouble);
  const isTrusted = unfinished.length + trouble.length === 0;
  const isLossProven = repeats.every(({ unreadOffsets }) => unreadOffsets === 0);

  const judged = thresholds.map((threshold): JudgedThreshold => {
    const result = judgeThreshold(threshold, measurement, histograms);
    const stands = isTrusted || (threshold.metric === "lost" && result.verdict === "fail" && isLossProven);
    return stands ? result : { ...result, verdict: "inconclusive", reason: undefined };
  });
  const reasonsFor = (verdict: string): string[] =>
    judged.flatMap((result) => (result.verdict === verdict && result.reason) || []);

  const failures = [
    ...(isLossProven ? unallowedLoss(measurement, thresholds) : []),
    ...eachRepeat(undrained),
    ...(stop?.kind === "backlog" && trouble.length === 0 ? unfinished : []),
    ...reasonsFor("fail"),
  ];
  const doubts = [...unfinished, ...stoppedEarly, ...trouble, ...reasonsFor("inconclusive")];
  return {
    verdict: failures.length > 0 ? "fail" : doubts.length > 0 ? "inconclusive" : "pass",
    reasons: [...new Set([...failures, ...doubts])],
    thresholds: judged.map(({ text, verdict, actual }) => ({ text, verdict, actual })),
    partial: unfinished.length + stoppedEarly.length > 0,
  };
}

/** A threshold on `lost` takes the place of this rule, for the phase that it names or for them all. */
function unallowedLoss({ phases }: Measurement, thresholds: readonly Threshold[]): string[] {
  const isAllowed = (name: string): boolean =>
    thresholds.some(({ metric, phase = name }) => metric === "lost" && phase === name);
  const losing = phases.filter(({ name, lost }) => lost > 0 && !isAllowed(name));
  if (losing.length === 0) return [];
  const total = losing.reduce((lines, { lost }) => lines + lost, 0);
  const where = losing.map(({ name, lost }) => `${formatCount(lost)} in "${name}"`).join(", ");
  return [
    `The pipeline lost ${plural(total, "line")}: ${where}. If some loss is acceptable, add a threshold such as "lost <= 0.1%".`,
  ];
}

function undrained({ ending, phases, unreadOffsets }: RepeatRecord): string[] {
  if (ending.kind !== "undrained" || ending.readerBehind || unreadOffsets > 0) return [];
  const pending = phases.reduce((lines, phase) => lines + phase.pending, 0);
  return [
    pending > 0
      ? `The pipeline was undrained at the drain's limit, with ${plural(pending, "line")} pending. Lower the rate, or raise drain.limit.`
      : "The pipeline was undrained at the drain's limit: every line had arrived, but duplicates kept coming. Look for a loop.",
  ];
}

import type { Saturation, Trial } from "../record/capacity.js";
import type { RunRecord } from "../record/run-record.js";
import type { TimelineEntry } from "../record/timeline.js";
import { formatCount, formatMs, plural } from "../record/units.js";
import { backlogGrowth, secondsIn, servedIn } from "./backlog.js";
import { sum } from "./statistics.js";
import { harnessTrouble } from "./validity.js";

/** In percent. Past these, the pipeline was waiting for a core that the harness or the broker had. */
export const MACHINE = { busy: 90, throttled: 10 };
const BROKER_IDLE = 10;

/** Judges a run whose last phase is the trial. It is stricter than the run's verdict: no loss, and no growing backlog. */
export function judgeTrial(
  run: RunRecord,
  timeline: readonly TimelineEntry[],
): Omit<Trial, "linesPerSecond" | "isLong" | "folder"> {
  const { phases } = run.setup.workload;
  const repeat = run.repeats[0]!;
  const toMs = sum(phases.map(({ durationMs }) => durationMs));
  const fromMs = toMs - phases.at(-1)!.durationMs;
  const growth = backlogGrowth(secondsIn(timeline, fromMs, toMs));
  const lost = sum(run.phases.map((phase) => phase.lost));
  const figures = {
    latencyMs: run.total.latencyMs,
    cores: run.total.probes?.cpu,
    machineBusy: run.total.probes?.machineBusy,
  };
  const trouble = harnessTrouble(repeat);
  const isLossProven = lost > 0 && repeat.unreadOffsets === 0;
  if (trouble.length > 0 && !isLossProven) return { outcome: "unvouched", reasons: trouble, ...figures };

  const failures = [
    ...(growth > 0 ? [`The backlog grew: lines came ${formatMs(growth)} ms later with every second.`] : []),
    ...(lost > 0 ? [`The pipeline lost ${plural(lost, "line")}.`] : []),
    ...(run.verdict === "fail" || run.partial
      ? run.reasons.filter((text) => !text.startsWith("The pipeline lost"))
      : []),
  ];
  if (failures.length === 0) {
    return { outcome: run.verdict === "pass" ? "held" : "unvouched", reasons: run.reasons, ...figures };
  }
  const { harness, expectedPerSecond } = run.phases.at(-1)!;
  const rate = phases.at(-1)!.toRate;
  // A line that the pipeline is meant to drop counts in the rate, and is never delivered.
  const counted = (servedIn(timeline, fromMs, toMs + 100) ?? 0) * (harness.targetPerSecond / expectedPerSecond || 1);
  // Near the limit, the growth tells more exactly than a count can.
  const served = lost > 0 || repeat.ending.kind !== "drained" ? counted : growth && rate / (1 + growth / 1000);
  const servedPerSecond = Math.round(served) || undefined;
  return { outcome: "failed", reasons: failures, servedPerSecond, ...figures };
}

/** What gave out in a trial that did not hold. It has no run if it could not start. */
export function saturationIn(trial: Trial, run: RunRecord | undefined): Saturation {
  const {
    machineBusy = 0,
    machineThrottled = 0,
    brokerIdle = 100,
    cpu,
    brokerCpu,
    harnessCpu,
  } = run?.total.probes ?? {};
  const cores = Object.entries({ pipeline: cpu, broker: brokerCpu, harness: harnessCpu }).flatMap(([who, used]) =>
    used === undefined ? [] : `${who} ${used.toFixed(2)}`,
  );
  const evidence = [
    ...trial.reasons,
    ...(cores.length > 0
      ? [`Cores in use: ${cores.join(", ")}. The machine was ${formatCount(machineBusy)}% busy.`]
      : []),
  ];
  if (!run) return { by: "machine", evidence };
  if (machineBusy >= MACHINE.busy || machineThrottled >= MACHINE.throttled) return { by: "machine", evidence };
  if (trial.outcome === "unvouched") return { by: "harness", evidence };
  const by = run.setup.pipeline.length === 0 || brokerIdle < BROKER_IDLE ? "broker" : "pipeline";
  return { by, evidence: [...evidence, ...run.findings.slice(0, 2).map(({ summary }) => summary)] };
}

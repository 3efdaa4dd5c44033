import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { capacityOf, lowestUnheld, nextStep, type Range, type Step } from "../analysis/capacity-search.js";
import { sum } from "../analysis/statistics.js";
import { judgeTrial, saturationIn } from "../analysis/trial.js";
import { Failure, messageOf } from "../failure/failure.js";
import { TRIALS_FOLDER } from "../ledger/layout.js";
import { RunWriter } from "../ledger/run-writer.js";
import { readTimeline } from "../ledger/runs.js";
import type { Capacity, Trial } from "../record/capacity.js";
import type { RunRecord } from "../record/run-record.js";
import { formatCount, formatDuration, plural } from "../record/units.js";
import { describeCapacity, describeTrial } from "../report/capacity-document.js";
import { checkDiskSpace } from "../run/disk.js";
import { startRig } from "../run/rig.js";
import { LIMITS } from "../scenario/limits.js";
import type { Plan } from "../scenario/plan.js";
import { isExternal } from "../scenario/plan-pipeline.js";
import type { Startup } from "../stack/jars.js";
import { BETWEEN_RUNS_MS, type KeptRig } from "./kept-rig.js";
import type { FinishedRun, RunOptions } from "./run.js";
import { latencyAllowedMs, rateOf, type TrialShape, type TrialTimes, trialPlan, trialShapeOf } from "./trial-plan.js";

const DEFAULTS = { minRate: 100, warmUpMs: 3000, trialMs: 10_000, confirmTrials: 3, latencyAllowedMs: 30_000 };
const USUAL_TRIALS = 9;

export type SearchSettings = Partial<TrialTimes & { minRate: number; maxRate: number }>;

export interface Search extends TrialShape {
  range: Range;
  times: TrialTimes;
}

export function planSearch(plan: Plan, settings: SearchSettings): Search {
  if (plan.guest && settings.maxRate === undefined) {
    throw new Failure(
      "usage",
      "A capacity search overloads what it measures, and Tailmark did not start this cluster. " +
        "Say how far it may go, with --max-rate LINES_PER_SECOND.",
    );
  }
  const ownWarmUpMs = sum(plan.workload.phases.map(({ warmup, durationMs }) => (warmup ? durationMs : 0)));
  const { warmUpMs = ownWarmUpMs || DEFAULTS.warmUpMs, trialMs = DEFAULTS.trialMs } = settings;
  const times = { warmUpMs, trialMs, confirmMs: settings.confirmMs ?? DEFAULTS.confirmTrials * trialMs };
  if (times.confirmMs <= trialMs) throw new Failure("usage", "--confirm must be longer than --trial.");
  const shape = trialShapeOf(plan, times);
  const { maxRate: max = LIMITS.rate, minRate: min = Math.min(DEFAULTS.minRate, rateOf(shape.phase), max) } = settings;
  if (min > max) throw new Failure("usage", "--min-rate is above --max-rate.");
  return { ...shape, times, range: { min, max, start: Math.max(min, Math.min(max, rateOf(shape.phase))) } };
}

export function usualSearchMs({ times: { warmUpMs, trialMs, confirmMs } }: Search): number {
  return USUAL_TRIALS * (warmUpMs + trialMs + BETWEEN_RUNS_MS) + confirmMs - trialMs;
}

export function conditionsOf({ plan }: Search): string {
  return [...plan.thresholds.map(({ text }) => text), "no loss", "no growing backlog"].join(", ");
}

/** Tries rate after rate, and stores the answer as a run that holds its trials. */
export async function findCapacity(search: Search, rig: KeptRig, options: RunOptions): Promise<FinishedRun> {
  const startedAt = new Date();
  using writer = new RunWriter(options.resultsDir, search.plan.name, startedAt);
  const runs = new Map<Trial, FinishedRun | undefined>();
  const store = async (record: RunRecord, { folder, histograms }: FinishedRun): Promise<FinishedRun> => {
    const stored = { record: { ...record, id: writer.id, startedAt: startedAt.toISOString() }, histograms };
    writer.append(readTimeline(folder));
    writer.releaseReserve();
    await writer.save(stored);
    return { ...stored, folder: writer.folder };
  };
  try {
    for (let step = nextStep([], search.range); step; step = nextStep([...runs.keys()], search.range)) {
      const before = [...runs.values()].at(-1);
      if (before) await awaitLeftovers(search.plan, before.record, options);
      const resultsDir = join(writer.folder, TRIALS_FOLDER);
      const { trial, run } = await tryRate(search, step, rig, { ...options, resultsDir });
      runs.set({ ...trial, folder: run && relative(writer.folder, run.folder) }, run);
      options.note(`Trial ${runs.size}, ${describeTrial(trial)}`);
    }
  } catch (error) {
    const last = [...runs.values()].findLast(Boolean);
    if (last) {
      const reasons = ["The search was cut short, so it found no capacity. The figures are of its last trial."];
      reasons.push(...Array.from(runs.keys(), (trial, index) => `Trial ${index + 1}, ${describeTrial(trial)}`));
      const { folder } = await store({ ...last.record, partial: true, verdict: "inconclusive", reasons }, last);
      options.note(`The trials so far are stored in ${folder}.`);
    }
    throw error;
  }

  const trials = [...runs.keys()];
  const capacity = capacityOf(trials, search.plan.workload.lineBytes, (trial) =>
    saturationIn(trial, runs.get(trial)?.record),
  );
  const deciding = capacity.linesPerSecond === null ? lowestUnheld(trials)! : trials.at(-1)!;
  const run = runs.get(deciding);
  if (!run) throw new Failure("broken", deciding.reasons.join("\n"));
  return await store(searchRecord(search, run.record, capacity, deciding), run);
}

async function tryRate(
  search: Search,
  step: Step,
  rig: KeptRig,
  options: RunOptions,
): Promise<{ trial: Trial; run?: FinishedRun }> {
  const plan = trialPlan(search, step, search.times);
  try {
    checkDiskSpace(plan);
  } catch (error) {
    return { trial: { ...step, outcome: "unvouched", reasons: [messageOf(error)] } };
  }
  const run = await rig.run(plan, { ...options, overload: keepsBacklog(plan) ? undefined : overloadOf(plan) });
  options.signal.throwIfAborted();
  return { trial: { ...step, ...judgeTrial(run.record, readTimeline(run.folder)) }, run };
}

/** A trial far above the limit would take several times its length to drain, and its outcome is not in doubt. */
function overloadOf(plan: Plan): RunOptions["overload"] {
  const { name, toRate, durationMs } = plan.workload.phases.at(-1)!;
  const patienceMs = (latencyAllowedMs(plan) ?? DEFAULTS.latencyAllowedMs) + durationMs / 4;
  let seconds = 0;
  return ({ phase = name, inFlight }) =>
    // It takes two seconds to see what the pipeline serves.
    phase === name && ++seconds > 2 && inFlight > (toRate * patienceMs) / 1000
      ? `The trial was ended with ${plural(inFlight, "line")} waiting, over ${formatDuration(patienceMs)} of load.`
      : undefined;
}

/** Otherwise a trial's backlog goes with its files, its topic and its pipeline. */
function keepsBacklog({ pipeline, input, kafka }: Plan): boolean {
  return pipeline.some(isExternal) || (input.kind === "kafka" && kafka.inputTopic !== undefined);
}

/** What an undrained trial left behind would slow the next one down. */
async function awaitLeftovers(plan: Plan, before: RunRecord, startup: Startup): Promise<void> {
  if (!keepsBacklog(plan) || before.repeats[0]!.ending.kind === "drained") return;
  const { kafka, drain } = plan;
  if (kafka.kind === "existing" && plan.pipeline.some(isExternal)) {
    startup.note("Waiting for the pipeline to work off that trial's backlog.");
    await using rig = await startRig(plan, startup);
    const deadlineMs = performance.now() + drain.limitMs;
    for (let ends: unknown; performance.now() < deadlineMs;) {
      const latest = await rig.cluster.offsets(kafka.topic, "end");
      if (isDeepStrictEqual(latest, ends)) return;
      ends = latest;
      await sleep(drain.quietMs, undefined, { signal: startup.signal }).catch(() => startup.signal.throwIfAborted());
    }
  }
  const rate = formatCount(before.total.harness.targetPerSecond);
  throw new Failure(
    "broken",
    `The trial at ${rate} lines/s left a backlog that the next would inherit. ` +
      "Lower --max-rate, or raise load.maxBacklog and drain.limit.",
  );
}

/** The deciding trial's record, as the search's. Two searches of one scenario have the same workload, whatever they find. */
function searchRecord(search: Search, trial: RunRecord, capacity: Capacity, { outcome }: Trial): RunRecord {
  const { workload } = trialPlan(search, { linesPerSecond: 0, isLong: true }, search.times);
  const found = capacity.linesPerSecond !== null && { capacity: capacity.linesPerSecond };
  return {
    ...trial,
    partial: false,
    verdict: ({ held: "pass", failed: "fail", unvouched: "inconclusive" } as const)[outcome],
    reasons: describeCapacity(capacity),
    total: { ...trial.total, ...found },
    repeats: trial.repeats.map((repeat) => ({ ...repeat, total: { ...repeat.total, ...found } })),
    capacity,
    setup: {
      ...trial.setup,
      workload: { ...trial.setup.workload, phases: workload.phases, capacityAt: conditionsOf(search) },
    },
  };
}

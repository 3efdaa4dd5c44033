import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../clock/clock.js";
import { phaseStartsUs } from "../load/schedule.js";
import type { Reader } from "../reader/reader.js";
import { rankOf } from "../record/distribution.js";
import type { Ending } from "../record/run-record.js";
import { formatBytes } from "../record/units.js";
import type { Progress } from "../report/progress.js";
import type { Plan } from "../scenario/plan.js";
import { awaitsReader, type DrainState, drainEnding, isReaderBehind, quietAtUs } from "./drain.js";
import type { Journal } from "./journal.js";
import { liveFigures } from "./live-figures.js";

const LOOK_MS = 100;
const SECOND_US = 1_000_000;

export type Standing = Omit<Progress, "repeat" | "repeats">;

/** Follows the load and then the drain until one of them ends the repeat, calling back once a second. */
export async function watch(
  plan: Plan,
  journal: Journal,
  reader: Reader,
  clock: Clock,
  signal: AbortSignal,
  everySecond: (standing: Standing) => Promise<void>,
): Promise<Ending> {
  const { accountant } = journal;
  let before = {
    atUs: accountant.startUs,
    written: (plan.workload.phases[0]!.lines ?? 0) * (plan.workload.hosts ?? 1),
  };
  let nextSecondUs = accountant.startUs + SECOND_US;
  for (; ; await sleep(LOOK_MS)) {
    signal.throwIfAborted();
    if (journal.saturation) return { kind: "backlog", cause: journal.saturation };
    const nowUs = clock();
    const drain = journal.finishedUs === undefined ? undefined : drainState(journal);
    const ending = drain ? drainEnding(drain, plan.drain, nowUs) : backlogEnding(plan, journal, nowUs);
    if (ending) return ending;
    if (drain && awaitsReader(drain, plan.drain.quietMs, nowUs)) reader.api.hurry().catch(() => {});
    if (nowUs < nextSecondUs) continue;
    nextSecondUs = nowUs + SECOND_US - ((nowUs - accountant.startUs) % SECOND_US);
    const latest = { atUs: journal.countedAtUs, written: journal.written };
    const writtenPerSecond =
      (Math.max(0, latest.written - before.written) / Math.max(1, latest.atUs - before.atUs)) * SECOND_US;
    before = latest;
    journal.sample();
    await everySecond({
      ...standingOf(plan, journal, nowUs),
      writtenPerSecond,
      figures: () => liveFigures(plan, journal, clock()),
    });
  }
}

export function drainState({
  accountant,
  written,
  finishedUs = 0,
  reader,
  incidents,
  regainedUs,
}: Journal): DrainState {
  const { delivered } = accountant;
  // A topic that could not be reached was not quiet.
  const lastMarkerUs = Math.max(accountant.lastMarkerUs, regainedUs);
  const { caughtUpUs, heldBackUs } = reader;
  return {
    outstanding: written - delivered,
    finishedUs,
    lastMarkerUs,
    caughtUpUs,
    heldBackUs,
    aftermath: incidents.aftermath(),
  };
}

/** What we did not start is not ours to flood. */
function backlogEnding(
  { guest, workload }: Plan,
  { accountant, written, reader }: Journal,
  nowUs: number,
): Ending | undefined {
  if (!guest || (written - accountant.delivered) * workload.lineBytes <= guest.maxBacklogBytes) return undefined;
  const stopped = `The load was stopped, because over ${formatBytes(guest.maxBacklogBytes)} of lines had not arrived`;
  return isReaderBehind(reader.caughtUpUs, nowUs)
    ? {
        kind: "broken",
        cause: `${stopped}, and Tailmark was not keeping up with the topic (${reader.trouble ?? "too slow"}).`,
      }
    : { kind: "backlog", cause: `${stopped}. Lower the rate, or raise load.maxBacklog if the cluster can take it.` };
}

function standingOf(
  { workload, drain }: Plan,
  journal: Journal,
  nowUs: number,
): Omit<Standing, "writtenPerSecond" | "figures"> {
  const { accountant, finishedUs } = journal;
  const starts = phaseStartsUs(workload.phases);
  const elapsedUs = nowUs - accountant.startUs;
  // The phase of the second just gone, which is what the figures are of.
  const index = Math.max(
    0,
    starts.slice(0, -1).findLastIndex((startUs) => startUs <= elapsedUs - SECOND_US / 2),
  );
  const latency = accountant.latencyOf(index);
  const inFlight = Math.max(0, journal.written - accountant.delivered);
  const p99Ms = latency.count > 0 ? latency.atRank(rankOf(0.99, latency.count)) / 1000 : null;
  if (finishedUs === undefined) {
    return {
      phase: workload.phases[index]!.name,
      p99Ms,
      inFlight,
      leftMs: workload.endless ? null : Math.max(0, starts.at(-1)! - elapsedUs) / 1000,
    };
  }
  const endsUs = Math.min(quietAtUs(drainState(journal), drain.quietMs), finishedUs + drain.limitMs * 1000);
  return { p99Ms, inFlight, leftMs: Math.max(0, endsUs - nowUs) / 1000 };
}

import type { Ending } from "../record/run-record.js";
import type { Plan } from "../scenario/plan.js";

/** With every line in, duplicates get this long to show. */
const SETTLE_US = 1_000_000;

/** A healthy reader confirms that it has caught up every second or so. */
const BEHIND_US = 5_000_000;

export interface DrainState {
  outstanding: number;
  finishedUs: number;
  lastMarkerUs: number;
  /** Every record that the topic held at this time has been counted. */
  caughtUpUs: number;
}

export function isReaderBehind(caughtUpUs: number, nowUs: number): boolean {
  return nowUs - caughtUpUs > BEHIND_US;
}

/**
 * How the drain ends, or nothing while it goes on. Quiet is measured up to the reader's last look at the topic, not
 * up to now: while the reader is frozen, behind or cut off, silence proves nothing.
 */
export function drainEnding(state: DrainState, { quietMs, limitMs }: Plan["drain"], nowUs: number): Ending | undefined {
  const { outstanding, finishedUs, lastMarkerUs, caughtUpUs } = state;
  const isQuiet =
    outstanding <= 0
      ? caughtUpUs - lastMarkerUs >= Math.min(SETTLE_US, quietMs * 1000)
      : caughtUpUs - Math.max(lastMarkerUs, finishedUs) >= quietMs * 1000;
  if (isQuiet) return { kind: "drained" };
  const limitUs = finishedUs + limitMs * 1000;
  const readerBehind = isReaderBehind(caughtUpUs, nowUs);
  // A limit shorter than the settling time must not fail a pipeline that has delivered everything.
  if (nowUs < limitUs + (outstanding <= 0 ? BEHIND_US : 0)) return undefined;
  return { kind: "undrained", readerBehind };
}

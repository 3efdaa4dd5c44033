import type { Ending } from "../record/run-record.js";
import type { Plan } from "../scenario/plan.js";

/** With every line in, duplicates get this long to show. */
const SETTLE_US = 1_000_000;

/** After an incident they get this long: a shipper finds a renamed file only when it next looks through the folder. */
const SETTLE_AFTER_INCIDENT_US = 15_000_000;

/** A healthy reader confirms that it has caught up every second or so. */
const BEHIND_US = 5_000_000;

export interface DrainState {
  outstanding: number;
  finishedUs: number;
  lastMarkerUs: number;
  /** Every record that the topic held at this time has been counted. */
  caughtUpUs: number;
  /** Records that came after this time may be waiting behind an open transaction. */
  heldBackUs: number;
  /** When the last incident ended, and until when lines may still come because of one. */
  aftermath?: { endedUs: number; lateUs: number };
}

/** The scenario's own word, or else that of the slowest preset in the pipeline. */
export function lateAfterRotationMs({ input, pipeline }: Plan): number {
  const asked = input.kind === "files" ? input.lateAfterRotationMs : undefined;
  return asked ?? Math.max(0, ...pipeline.map((spec) => spec.lateAfterRotationMs ?? 0));
}

/** When the drain will be over, if no more markers come. */
export function quietAtUs(state: DrainState, quietMs: number): number {
  const { outstanding, finishedUs, lastMarkerUs, aftermath } = state;
  const { endedUs, lateUs } = aftermath ?? { endedUs: Number.NEGATIVE_INFINITY, lateUs: 0 };
  const quietUs = quietMs * 1000;
  return outstanding <= 0
    ? Math.max(lastMarkerUs + Math.min(SETTLE_US, quietUs), endedUs + Math.min(SETTLE_AFTER_INCIDENT_US, quietUs))
    : Math.max(Math.max(lastMarkerUs, finishedUs, endedUs) + quietUs, lateUs);
}

/** The quiet period has passed, and only the reader's word is missing. */
export function awaitsReader(state: DrainState, quietMs: number, nowUs: number): boolean {
  const quietUs = quietAtUs(state, quietMs);
  return state.caughtUpUs < quietUs && quietUs <= nowUs;
}

export function isReaderBehind(caughtUpUs: number, nowUs: number): boolean {
  return nowUs - caughtUpUs > BEHIND_US;
}

/**
 * How the drain ends, or nothing while it goes on. Quiet is measured up to the reader's last look at the topic, not
 * up to now: while the reader is frozen, behind or cut off, silence proves nothing.
 */
export function drainEnding(state: DrainState, { quietMs, limitMs }: Plan["drain"], nowUs: number): Ending | undefined {
  const { outstanding, finishedUs, caughtUpUs, heldBackUs } = state;
  const quietUs = quietAtUs(state, quietMs);
  const mayBeHeldBack = outstanding > 0 && heldBackUs < quietUs;
  if (caughtUpUs >= quietUs && !mayBeHeldBack) return { kind: "drained" };
  const limitUs = finishedUs + limitMs * 1000;
  const readerBehind = isReaderBehind(caughtUpUs, nowUs);
  const settlingUs = (state.aftermath?.endedUs ?? 0) > 0 ? SETTLE_AFTER_INCIDENT_US : 0;
  // A limit shorter than the settling time must not fail a pipeline that has delivered everything.
  if (nowUs < limitUs + (outstanding <= 0 ? BEHIND_US + settlingUs : 0)) return undefined;
  return { kind: "undrained", readerBehind };
}

import { formatCount, formatDuration, formatMs } from "../record/units.js";

/** Where a repeat stands. */
export interface Progress {
  /** Counted from 1. */
  repeat: number;
  repeats: number;
  /** Absent during the drain. */
  phase?: string;
  writtenPerSecond: number;
  /** Of the current phase so far, or during the drain of the last. */
  p99Ms: number | null;
  inFlight: number;
  /** Of the schedule, or at most of the drain if nothing more arrives. */
  leftMs: number;
}

export function progressLine({ repeat, repeats, phase, writtenPerSecond, p99Ms, inFlight, leftMs }: Progress): string {
  return [
    `${repeats > 1 ? `[${repeat}/${repeats}] ` : ""}${phase ?? "draining"}`,
    ...(phase === undefined ? [] : [`${formatCount(writtenPerSecond)} lines/s`]),
    `P99 ${formatMs(p99Ms)} ms`,
    `${formatCount(inFlight)} in flight`,
    `${formatDuration(Math.ceil(leftMs / 1000) * 1000)} left`,
  ].join("  ");
}

import type { Distribution } from "../record/distribution.js";
import { formatCount, formatDuration, formatMs } from "../record/units.js";

/** A repeat's running totals, over every phase, for whoever watches from outside. */
export interface LiveFigures {
  written: number;
  delivered: number;
  duplicates: number;
  /** Of first arrivals, outside warm-up. */
  latencies: Distribution[];
  sinceArrivalMs: number;
  readerBehindMs: number;
  faults: string[];
  /** Each threshold over windows, and whether it is failing now. */
  alarms: { text: string; isFailing: boolean }[];
}

/** Where a repeat stands. */
export interface Progress {
  /** Which of an experiment's runs this is. */
  title?: string;
  /** Counted from 1. */
  repeat: number;
  repeats: number;
  /** Absent during the drain. */
  phase?: string;
  writtenPerSecond: number;
  /** Of the current phase so far, or during the drain of the last. */
  p99Ms: number | null;
  inFlight: number;
  /** Of the schedule, or at most of the drain if nothing more arrives. Null for a load with no end. */
  leftMs: number | null;
  /** Worked out only when asked for. */
  figures(): LiveFigures;
}

export function progressLine(progress: Progress): string {
  const { title, repeat, repeats, phase, writtenPerSecond, p99Ms, inFlight, leftMs } = progress;
  return [
    ...(title ? [title] : []),
    `${repeats > 1 ? `[${repeat}/${repeats}] ` : ""}${phase ?? "draining"}`,
    ...(phase === undefined ? [] : [`${formatCount(writtenPerSecond)} lines/s`]),
    `P99 ${formatMs(p99Ms)} ms`,
    `${formatCount(inFlight)} in flight`,
    leftMs === null ? "Ctrl-C ends it" : `${formatDuration(Math.ceil(leftMs / 1000) * 1000)} left`,
  ].join("  ");
}

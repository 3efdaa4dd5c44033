import { type Clock, clockFrom, takeAnchor } from "#dist/clock/clock.js";
import { Generator } from "#dist/load/generator.js";
import type { Sink } from "#dist/load/sink.js";
import type { Workload } from "#dist/record/setup.js";

export const MARKER_ID = 1;
export const LINE_BYTES = 200;

/** `lines` lines, scheduled at a million a second. */
export function workloadOf(lines: number, more: Partial<Workload> = {}): Workload {
  const phases = [{ name: "all", fromRate: 1e6, toRate: 1e6, durationMs: lines / 1000, warmup: false }];
  return { into: "files", streams: 1, lineBytes: LINE_BYTES, seed: 1, phases, ...more };
}

/** The real generator and clock, never sleeping: each step is told that `stepUs` more of the schedule has passed. */
export function writeFlatOut(
  workload: Workload,
  sink: Sink,
  stepUs: number,
  clock: Clock = clockFrom(takeAnchor()),
): void {
  const generator = new Generator(workload, MARKER_ID, sink, clock);
  const startUs = clock();
  generator.start(startUs);
  for (let nowUs = startUs; Number.isFinite(generator.step(nowUs)); nowUs += stepUs);
  sink.tend(clock());
}

export function cpuSecondsOf(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

import type { EncodedDistribution } from "../record/distribution.js";

/** What a generator has done in one phase so far. */
export interface PhaseWritings {
  written: number;
  filtered: number;
  /** The lines due, and the time gone by: the whole phase's, unless the load stopped inside it. */
  scheduledLines: number;
  scheduledUs: number;
  /** From the phase's start to its last write. */
  writingUs: number;
  lag: EncodedDistribution;
}

/** What a generator really wrote. Lines to be filtered out and probe lines are in no `written`. */
export interface Writings {
  phases: PhaseWritings[];
  /** For each stream: all its lines, which are numbered from 0, and those outside warm-up. */
  streams: { written: number; measured: number }[];
}

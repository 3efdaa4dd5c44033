import { Distribution, type EncodedDistribution } from "../record/distribution.js";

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
  /** For each host that is gone, the last that it reported, if anything. It is in none of the counts above. */
  unconfirmed?: { firstStream: number; writings: Writings | undefined }[];
}

export function lagOf(phases: readonly PhaseWritings[]): Distribution {
  return phases.reduce((all, { lag }) => all.add(Distribution.decode(lag)), new Distribution(2));
}

/** Hosts write side by side, so their lines add up and their times do not. The slowest one sets the achieved rate. */
export function joinWritings(
  hosts: readonly { writings: Writings | undefined; isGone: boolean }[],
  phaseCount: number,
  streamsEach: number,
): Writings {
  const counted = hosts.map(({ writings, isGone }) => (isGone ? undefined : writings));
  const phases = Array.from({ length: phaseCount }, (_, index): PhaseWritings => {
    const parts = counted.flatMap((writings) => writings?.phases[index] ?? []);
    const all = (key: Exclude<keyof PhaseWritings, "lag">): number[] => parts.map((part) => part[key]);
    const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
    return {
      written: sum(all("written")),
      filtered: sum(all("filtered")),
      scheduledLines: sum(all("scheduledLines")),
      scheduledUs: Math.max(0, ...all("scheduledUs")),
      writingUs: Math.max(0, ...all("writingUs")),
      lag: lagOf(parts).encode(),
    };
  });
  return {
    phases,
    streams: counted.flatMap((writings) => writings?.streams ?? Array(streamsEach).fill({ written: 0, measured: 0 })),
    unconfirmed: hosts.flatMap(({ writings, isGone }, index) =>
      isGone ? { firstStream: index * streamsEach, writings } : [],
    ),
  };
}

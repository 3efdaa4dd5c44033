import type { LineShape } from "./line-shape.js";
import { formatBytes, formatDuration, plural } from "./units.js";

/** A prime above the number of phases, each of which has its own seed. */
const HOST_SEEDS = 1_000_003;

/** Each rate holds until its time. After the last, they start again. */
export interface RateSteps {
  untilMs: number[];
  rates: number[];
}

/** What a phase may have beyond a rate and a duration. Each is absent for a plain one. */
export interface PhaseShape {
  /** Set for the backlog: a first phase that takes no time, as its lines are written before the pipeline starts. */
  lines?: number;
  /** Bursts, or a recording. `fromRate` and `toRate` are then both the mean. */
  steps?: RateSteps;
  /** Set when lines come at random instead of evenly. */
  poissonSeed?: number;
}

export interface Rotation {
  mode: "rename" | "copytruncate" | "delete";
  /** One of the two. Both count from the schedule's start. */
  everyMs?: number;
  everyBytes?: number;
  /** How many old files each stream keeps. */
  keep: number;
}

/** A span of the schedule in which some streams get no lines, and the others share the whole rate. */
export interface Absence {
  firstStream: number;
  streams: number;
  fromMs: number;
  untilMs: number;
  /** An `idle` stream has its file all along. A `late` one's is created by its first line. */
  kind: "idle" | "late";
}

/** What a workload may have beyond even lines into files that stay put. Each is absent for a plain one. */
export interface LoadShape {
  rotation?: Rotation;
  absences?: Absence[];
  folders?: number;
  content?: LineShape;
}

export function describeRotation({ mode, everyMs, everyBytes, keep }: Rotation): string {
  const every = everyBytes === undefined ? formatDuration(everyMs!) : formatBytes(everyBytes);
  return `by ${mode} every ${every}${keep > 0 ? `, and each keeps ${plural(keep, "old file")}` : ""}`;
}

export function lateStreams({ absences = [] }: LoadShape): number[] {
  return absences
    .filter(({ kind }) => kind === "late")
    .flatMap(({ firstStream, streams }) => Array.from({ length: streams }, (_, index) => firstStream + index));
}

export function peakRate(phases: readonly (PhaseShape & { fromRate: number; toRate: number })[]): number {
  return Math.max(...phases.map(({ fromRate, toRate, steps }) => Math.max(fromRate, toRate, ...(steps?.rates ?? []))));
}

export function hasBacklog({ phases }: { phases: readonly PhaseShape[] }): boolean {
  return phases[0]?.lines !== undefined;
}

/** Random arrivals must not be the same on every host of a fleet, or they would all peak together. */
export function workloadOfHost<Load extends { phases: PhaseShape[] }>(workload: Load, host: number): Load {
  const phases = workload.phases.map((phase) =>
    phase.poissonSeed === undefined ? phase : { ...phase, poissonSeed: phase.poissonSeed + host * HOST_SEEDS },
  );
  return { ...workload, phases };
}

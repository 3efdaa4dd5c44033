import type { Figures, LatencyMs, RepeatRecord } from "./run-record.js";

/** How a host's clock stood against that of `measure`. Its lines were stamped with the difference taken out. */
export interface HostClock {
  /** Positive when the host's wall clock is ahead. */
  offsetMs: number;
  /** Positive when it runs fast. */
  driftPpm: number;
  roundTripMs: number;
  /** The most that any of its stamps can still be wrong by, in either direction. */
  uncertaintyMs: number;
}

/** One generator of a fleet, in one repeat. */
export interface HostRecord {
  name: string;
  /** Why its own count of what it wrote is missing. It reads on from the host's name. */
  problem?: string;
  clock?: HostClock;
  generatorLagMs?: LatencyMs;
}

export interface HostFigures extends Figures {
  name: string;
}

/** Zero where one clock stamped both ends. */
export function clockUncertaintyMs(repeats: readonly Pick<RepeatRecord, "hosts">[]): number {
  const clocks = repeats.flatMap(({ hosts = [] }) => hosts.flatMap(({ clock }) => clock ?? []));
  return clocks.reduce((most, { uncertaintyMs }) => Math.max(most, uncertaintyMs), 0);
}

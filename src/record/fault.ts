/** What a run suffers besides its load. Part of the workload, so that runs which suffer differently are not compared. */
export interface Disturbances {
  /** Each in words, in the order of the timetable. */
  faults?: string[];
  neighbours?: Neighbours;
}

/** Other clients of our cluster, on a topic of their own. */
export interface Neighbours {
  writeBytesPerSecond: number;
  readBytesPerSecond: number;
  /** How far from the topic's end the consumer starts each pass. */
  behindBytes: number;
  recordBytes: number;
}

/** The bytes a second that the neighbours were to move, and did. */
export type NeighbourFigures = Record<"write" | "read", { target: number; achieved: number }>;

/** What became of the lines from those in flight when a fault began, until latency was normal again. */
export interface FaultEffect {
  lost: number;
  pending: number;
  duplicates: number;
  /** Null when none of those lines arrived. */
  peakLatencyMs: number | null;
  /** A second whose slowest line took no longer than this is normal. Null when nothing arrived before the fault. */
  normalMs: number | null;
  /** From the fault's start, to within a second. 0 if latency stayed normal, and null if it never was again. */
  recoveryMs: number | null;
}

export interface FaultRecord {
  name: string;
  /** From the schedule's start: when it began, or else when it was due. */
  atMs: number;
  /** Until it was undone and, for a broker, the topic could be read again. Absent while it lasts. */
  lastedMs?: number;
  /** It may keep the topic from being read. */
  isOutage: boolean;
  detail?: string;
  /** Why it could not be applied or undone. */
  problem?: string;
  /** Absent unless it began. */
  effect?: FaultEffect;
}

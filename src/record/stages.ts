import type { LatencyMs } from "./run-record.js";

/** In the order in which a line passes through them. Stages that cannot be told apart are named together. */
export const STAGES = {
  reading: "from the line's creation until the source read it",
  channel: "from the source to the Kafka producer",
  shipper: "from the line's creation until its record was stamped",
  "shipper and producing": "from the line's creation until the broker appended it",
  "channel and producing": "from the source until the broker appended it",
  "queueing and producing": "any wait in the shipper after it stamped the record, batching, the network and the append",
  producing: "batching, the network and the append",
  "queueing, producing and delivery": "from the record's timestamp until it was fetched",
  "channel, producing and delivery": "from the source until it was fetched",
  "producing and delivery": "from the Kafka producer until it was fetched",
  delivery: "replication and the fetch",
} as const;

export type StageName = keyof typeof STAGES;

/** Mean times of three sets of lines. Unlike percentiles they add up, over the stages, to those lines' latency. */
export interface Stage {
  name: StageName;
  /** The lines from P40 to P60 of latency. */
  typicalMs: number;
  /** The slowest 1%. */
  slowestMs: number;
  /** Every line. */
  meanMs: number;
}

export interface Quartiles {
  p25: number;
  p50: number;
  p75: number;
}

/** The producer's record batches. A wait runs from a record's stamp to the end of the stage that holds producing. */
export interface BatchFigures {
  meanLines: number;
  /** Of each batch's first record, which waits for the batch to fill, and of its last, which does not. */
  firstWaitMs: Quartiles;
  lastWaitMs: Quartiles;
}

export interface PhaseStages {
  name: string;
  /** The same stages as in the total. Empty for a phase with no lines. */
  stages: Stage[];
  batches?: BatchFigures;
  /** How long the silence between two arrivals was, at a moment picked at random, and how often such a one came. */
  silenceMs?: Quartiles & { every: number };
}

/** Where the time went, over all repeats. */
export interface Stages {
  /** Without warm-up. Empty when no timestamp can be vouched for. */
  total: Stage[];
  /** In the record's order. */
  phases: PhaseStages[];
  /** How far a border between two stages may be out: timestamps are whole milliseconds, on their own clocks. */
  withinMs: number;
  missing: { stage: StageName; cause: string }[];
}

export interface RouteFigures {
  lines: number;
  latencyMs: Pick<LatencyMs, "p50" | "p99" | "max" | "mean">;
}

/** Latency by the partition that a line first came through, and by the broker that served it. Without warm-up. */
export interface Routes {
  /** Those that carried lines, by number. Of more than 64, the 48 slowest and the busiest of the rest. */
  partitions: (RouteFigures & { partition: number; brokers: number[] })[];
  /** How many carried lines. */
  partitionCount: number;
  brokers: (RouteFigures & { broker: number })[];
  /** The busiest one's lines over an even share, idle ones included: 1 is even. */
  imbalance: { partitions: number; brokers: number };
}

/** What a channel must hold to ride out ten seconds of the peak rate. */
export interface ChannelNeed {
  peakPerSecond: number;
  lines: number;
  bytes: number;
}

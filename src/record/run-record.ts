import type { Capacity } from "./capacity.js";
import type { EncodedDistribution } from "./distribution.js";
import type { FaultRecord, NeighbourFigures } from "./fault.js";
import type { HostFigures, HostRecord } from "./hosts.js";
import type { ProbeFigures, ProbeNotes } from "./probe.js";
import type { Setup } from "./setup.js";
import type { ChannelNeed, Routes, Stages } from "./stages.js";
import type { WindowResult } from "./threshold.js";
import type { Trend } from "./trend.js";

export const FORMAT_VERSION = 1;

export type Verdict = "pass" | "fail" | "inconclusive";

/** Every figure is null when there was no line to measure. */
export type LatencyMs = Record<"p50" | "p95" | "p99" | "p999" | "max" | "mean" | "min", number | null>;

/** `written = delivered + lost + pending`, always. */
export interface Figures {
  written: number;
  delivered: number;
  lost: number;
  /** Outstanding when the run ended without draining, so not proven lost. */
  pending: number;
  duplicates: number;
  reordered: number;
  /** Markers that arrived cut or changed. Their lines are lost, unless a whole copy came too. */
  damaged: number;
  /** Lines that arrived before they were created, which only a wrong clock can cause. */
  negative: number;
  /** Lines delivered, over the scheduled time or the time that they took to arrive, whichever is longer. */
  linesPerSecond: number;
  latencyMs: LatencyMs;
  /** Lines a second, in the figures of a capacity search. */
  capacity?: number;
}

/** How well the harness did its own job. */
export interface HarnessFigures {
  targetPerSecond: number;
  achievedPerSecond: number;
  generatorLagMs: LatencyMs;
  readerLagMs: LatencyMs;
  /** Lines that the harness held up for more than both 50 ms and a tenth of P99. */
  delayedLines: number;
}

export interface LoadFigures extends Figures {
  /** Lines that the pipeline is meant to drop. They are on top of `written`. */
  filtered: number;
  /** Lines a second that a perfect pipeline would deliver: the target, less what it is meant to drop. */
  expectedPerSecond: number;
  harness: HarnessFigures;
  probes?: ProbeFigures;
}

export interface PhaseFigures extends LoadFigures {
  name: string;
  warmup: boolean;
}

export interface StreamFigures extends Figures {
  name: string;
  /** The longest that one of its lines waited while none of them arrived. Absent from older runs. */
  standstillMs?: number;
}

/** Sequence numbers `from` to `to`, both included, counted from 0 in each stream. */
export interface LineRange {
  stream: string;
  from: number;
  to: number;
  /** The rotations and faults that struck these lines, timed from the schedule's start. */
  beside?: { name: string; atMs: number }[];
}

/** Timed from the pipeline's start. The backlog's lines and rate are those of the first phase. */
export interface BacklogFigures {
  /** Null when none arrived. */
  firstLineMs: number | null;
  /** Null unless all arrived. */
  catchUpMs: number | null;
}

/** Why a repeat's measuring ended. Only `drained` proves that outstanding lines are lost. */
export type Ending =
  | { kind: "drained" }
  /** The drain's limit was reached; `readerBehind` says that the reader had not caught up with the topic. */
  | { kind: "undrained"; readerBehind: boolean }
  /** `running` is a checkpoint's state, and stays if the harness is killed. */
  | { kind: "running" | "interrupted" | "broken" | "backlog"; cause: string };

export interface RepeatRecord {
  startedAt: string;
  ending: Ending;
  total: LoadFigures;
  phases: PhaseFigures[];
  /** The first thousand; `lostRangeCount` has them all. Warm-up is included. */
  lostRanges: LineRange[];
  lostRangeCount: number;
  /** The same for lines that came more than once, when there are any. */
  repeatedRanges?: LineRange[];
  repeatedRangeCount?: number;
  rotations?: number;
  /** Log files that rotation removed while some of their lines had not arrived. Those may still have come later. */
  removedUndelivered?: { files: number; lines: number };
  backlog?: BacklogFigures;
  faults?: FaultRecord[];
  neighbours?: NeighbourFigures;
  /** For each threshold over windows. */
  windows?: WindowResult[];
  /** Why a threshold ended the load before its time. The drain was as usual. */
  stoppedEarly?: string;
  trend?: Trend;
  hosts?: HostRecord[];
  probes?: ProbeNotes;
  /** Records of other runs and other producers. */
  foreignRecords: number;
  foreignBytes?: number;
  /** Offsets that the broker removed before they could be read. */
  unreadOffsets: number;
  /** Lines that the pipeline was meant to drop, and delivered. */
  unfilteredLines: number;
}

export interface ThresholdResult {
  text: string;
  /** `inconclusive` when harness delay could have flipped it, or there was nothing to judge. */
  verdict: Verdict;
  /** What was measured, with its unit. */
  actual: string;
}

export interface Finding {
  id: string;
  summary: string;
  evidence: string;
  remedy: string;
  /** The share, from 0 to 1, of the mean latency in `phase` that it explains. Absent for a finding in a config. */
  share?: number;
  phase?: string;
}

/** All but the findings are absent from older runs, and from a checkpoint. */
export interface Diagnosis {
  /** The weightiest first. */
  findings: Finding[];
  stages?: Stages;
  routes?: Routes;
  channelNeed?: ChannelNeed;
}

/** What was measured. `total` and `streams` leave out warm-up; all three merge the repeats. */
export interface Measurement {
  total: LoadFigures;
  phases: PhaseFigures[];
  streams: StreamFigures[];
  /** Set for a fleet. */
  hosts?: HostFigures[];
  repeats: RepeatRecord[];
}

export interface Judgement {
  verdict: Verdict;
  reasons: string[];
  thresholds: ThresholdResult[];
}

/** `run.json`. */
export interface RunRecord extends Measurement, Judgement, Diagnosis {
  formatVersion: number;
  id: string;
  scenario: string;
  startedAt: string;
  finishedAt: string;
  /** The run ended before its schedule and drain did. */
  partial: boolean;
  labels: Record<string, string>;
  /** Set for a capacity search, whose other figures are those of the trial that decided it. */
  capacity?: Capacity;
  setup: Setup;
}

export interface LoadHistograms {
  latency: EncodedDistribution;
  generatorLag: EncodedDistribution;
  readerLag: EncodedDistribution;
}

/** `histograms.json`. Phases and streams are in the record's order. */
export interface RunHistograms {
  total: LoadHistograms;
  phases: LoadHistograms[];
  streams: EncodedDistribution[];
}

export interface StoredRun {
  record: RunRecord;
  histograms: RunHistograms;
}

import type { EncodedDistribution } from "./distribution.js";
import type { ProbeEntry } from "./probe.js";

/** What happened in a repeat, appended as it goes. `atUs` is on the run's one clock. */
export type JournalEntry =
  /** A moment such as `ready`, `start` (of the schedule), `written` (its end) or `end`, or an incident. */
  | { kind: "event"; atUs: number; name: string; detail?: string; stream?: string; sequence?: number }
  /** Running counts over every phase, once a second. */
  | { kind: "sample"; atUs: number; written: number; delivered: number }
  /** Lines created in one second of the schedule. Late arrivals add further entries for it, to be merged. */
  | { kind: "second"; second: number; latency: EncodedDistribution }
  /** In its place after the first hour, when samples too come once a minute. */
  | { kind: "minute"; minute: number; latency: EncodedDistribution }
  | ProbeEntry;

/** One line of `timeline.jsonl`. Repeats are counted from 0. */
export type TimelineEntry = JournalEntry & { repeat: number };

import type { Access } from "../kafka/link.js";
import type { ConfigFile, Workload } from "../record/setup.js";
import type { Threshold } from "../record/threshold.js";

/** One process of the pipeline. Its strings still hold the placeholders whose values differ in every repeat. */
export interface ProcessSpec {
  name: string;
  version?: string;
  /** Empty for a process that is already running, of which only the configs are recorded. */
  command: string[];
  /** Absent for the process's own scratch folder. */
  cwd?: string;
  env: Record<string, string>;
  configs: ConfigFile[];
  /** Present when the process is, or starts, a JVM of our choosing. */
  jvm?: { home?: string; options: string[]; jars: string[] };
  refusals: string[];
  stopGraceMs: number;
}

export interface FilesPlan {
  /** Absent for the scratch folder. */
  dir?: string;
  names: string[];
  /** Each matches all of `names`. */
  glob: string;
  regex: string;
}

export interface OwnKafka {
  kind: "own";
  version: string;
  partitions: number;
  config: Record<string, string>;
  topic?: string;
}

export interface ExistingKafka {
  kind: "existing";
  access: Access;
  topic: string;
}

/** A scenario, compiled once into plain data. Nothing that reads it sees a preset or a flag. */
export interface Plan {
  name: string;
  /** For the record only. */
  scenario: Record<string, unknown>;
  /** The folder whose git commit describes the run. */
  projectDir: string;
  workload: Workload;
  files: FilesPlan;
  pipeline: ProcessSpec[];
  kafka: OwnKafka | ExistingKafka;
  /** Present when the load reaches something that we did not start. */
  guest?: { maxBacklogBytes: number };
  thresholds: Threshold[];
  readyLimitMs: number;
  drain: { quietMs: number; limitMs: number };
  repeat: number;
  labels: Record<string, string>;
}

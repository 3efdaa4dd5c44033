import type { Neighbours } from "../record/fault.js";
import type { Workload } from "../record/setup.js";
import type { Threshold } from "../record/threshold.js";
import type { Fault } from "./plan-faults.js";
import type { ExistingKafka, OwnKafka } from "./plan-kafka.js";
import type { Input } from "./plan-load.js";
import type { ProcessSpec } from "./plan-pipeline.js";
import type { ProbePlan } from "./plan-probes.js";

/** A scenario, compiled once into plain data. Nothing that reads it sees a preset or a flag. */
export interface Plan {
  name: string;
  /** For the record only. */
  scenario: Record<string, unknown>;
  /** The folder whose git commit describes the run. */
  projectDir: string;
  workload: Workload;
  /** Each stream's name: its file's, or its partition's. In a fleet, those of every host in turn. */
  streams: string[];
  input: Input;
  pipeline: ProcessSpec[];
  kafka: OwnKafka | ExistingKafka;
  /** Present when the load reaches something that we did not start. */
  guest?: { maxBacklogBytes: number };
  /** In order of time. */
  faults: Fault[];
  neighbours?: Neighbours;
  probes: ProbePlan;
  thresholds: Threshold[];
  readyLimitMs: number;
  drain: { quietMs: number; limitMs: number };
  /** How many threads read Kafka, where the scenario says. */
  readers?: number;
  repeat: number;
  labels: Record<string, string>;
}

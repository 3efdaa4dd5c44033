import type { Anchor } from "../clock/clock.js";
import type { Access } from "../kafka/access.js";
import type { GeneratorEvent } from "../load/generator-thread.js";
import type { Writings } from "../measure/writings.js";
import type { ProbeEvent } from "../probes/probe.js";
import type { HostRecord } from "../record/hosts.js";
import type { ConfigFile, JavaRuntime, ProcessSetup } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";
import type { Disruption } from "../scenario/plan-faults.js";
import type { Startup } from "../stack/jars.js";

/** What the coordinator decides for one repeat. */
export interface Assignment {
  markerId: number;
  anchor: Anchor;
  /** Its place in a fleet, from 0. */
  host?: number;
  brokers: string;
  /** The same brokers, for the probe of the round trip. */
  access: Access;
  topic: string;
  /** Where to produce, when the load goes into Kafka. */
  input: { access: Access; topic: string };
}

export interface Prepared {
  pipeline: ProcessSetup[];
  /** The rendered configs, by their place in the run's folder. */
  files: ConfigFile[];
}

/** `failed` ends the repeat: the load or the pipeline has broken. */
export type HostEvent = GeneratorEvent | ProbeEvent | FleetEvent | { kind: "failed"; cause: string };

/** From here on, the running counts leave out each host that has a problem. */
export type FleetEvent = { kind: "hosts"; hosts: HostRecord[] };

export type OpenHost = (plan: Plan, startup: Startup, emit: (event: HostEvent) => void) => Host;

/** One machine's load and pipeline. Everything that crosses this interface is plain data. */
export interface Host extends AsyncDisposable {
  /** Creates the log files, writes any backlog, and starts the pipeline. */
  prepare(assignment: Assignment): Promise<Prepared>;
  probe(streams: number[]): Promise<void>;
  /** Once the pipeline is ready: the JVMs that start scripts really chose, by process. Refuses a wrong one. */
  jvms(): Promise<Record<string, JavaRuntime>>;
  /** Looks where the pipeline's input threads are. What it finds comes as an event. */
  sampleThreads(): Promise<void>;
  start(atUs: number): Promise<void>;
  writings(): Promise<Writings>;
  /** Ends the load where it is; the pipeline goes on. */
  stop(): Promise<void>;
  /** Ends the schedule where it is. Lines that are still held go out, and `finished` follows as usual. */
  finish(): Promise<void>;
  /** Returns anything that the user should know of how it went. */
  disrupt(processes: string[], how: Disruption): Promise<string | undefined>;
  restore(processes: string[], how: Disruption): Promise<void>;
  /** What the pipeline has printed, by its place in the run's folder. */
  logs(): Promise<ConfigFile[]>;
  /** The pipeline's own error lines, for a message. */
  complaints(): Promise<string>;
}

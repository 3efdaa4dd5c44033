import type { Disturbances } from "./fault.js";
import type { LoadShape, PhaseShape } from "./load-shape.js";

/** A phase's rate goes in a straight line from `fromRate` to `toRate`, in lines a second over all streams. */
export interface Phase extends PhaseShape {
  name: string;
  fromRate: number;
  toRate: number;
  durationMs: number;
  warmup: boolean;
}

/** All that decides which lines are written and when. Two runs can be compared only if theirs are equal. */
export interface Workload extends LoadShape, Disturbances {
  into: "files" | "kafka" | "stdout";
  /** Set for a fleet. Each of its hosts writes all of the rest. */
  hosts?: number;
  streams: number;
  /** Each stream's share of the rate; equal shares when absent. */
  weights?: number[];
  /** With the newline. The mean, where sizes vary. */
  lineBytes: number;
  seed: number;
  /** A regular expression for the lines that the pipeline is meant to drop. */
  filtered?: string;
  phases: Phase[];
  /** The last phase goes on until the run is told to end. Its duration is only a bound. */
  endless?: true;
  /** Set for a capacity search: what must hold. The rate is what it seeks, so its phases have none. */
  capacityAt?: string;
}

export interface ConfigFile {
  name: string;
  text: string;
}

export interface JavaRuntime {
  version: string;
  vendor: string;
}

export interface ContainerLimits {
  cpus?: number;
  memoryBytes?: number;
}

export interface ImageSetup extends ContainerLimits {
  image: string;
  /** What the name meant on the day. */
  id: string;
}

/**
 * One process of the pipeline. Values that differ in every run, such as `{{brokers}}` and `{{logDir}}`, stay as
 * placeholders here, so that two runs of one configuration are equal. The run's folder has the rendered files.
 */
export interface ProcessSetup {
  name: string;
  version?: string;
  java?: JavaRuntime;
  container?: ImageSetup;
  javaOptions: string[];
  /** Maven coordinates beyond the preset's own. */
  jars?: string[];
  /** Empty for a pipeline that was already running, and for an image's own entrypoint. */
  command: string[];
  env: Record<string, string>;
  configs: ConfigFile[];
}

export interface KafkaSetup {
  /** Whether the harness started the broker. The version and JDK of an existing cluster are not known. */
  started: boolean;
  version?: string;
  java?: JavaRuntime;
  container?: ImageSetup;
  nodes: number;
  partitions: number;
  replicas: number;
  /** Delay that the harness added to every round trip between the pipeline and a broker. */
  roundTripMs?: number;
  config: Record<string, string>;
}

export interface Machine {
  os: string;
  kernel: string;
  arch: string;
  cpu: string;
  cores: number;
  memoryBytes: number;
  /** The limits of the container that the harness ran in; null where there is none. */
  limits: { cores: number | null; memoryBytes: number | null };
  /** For a fleet, each kind of hardware that its generators had. */
  generators?: string[];
}

/** What someone needs, a year later, to know what was measured. Secrets are masked. */
export interface Setup {
  /** The scenario, after `--set` and with its defaults filled in. */
  scenario: Record<string, unknown>;
  workload: Workload;
  pipeline: ProcessSetup[];
  kafka: KafkaSetup;
  versions: { tailmark: string; node: string };
  machine: Machine;
  /** Of the repository that holds the scenario, or for a bundled scenario the current folder. */
  git: { commit: string; dirty: boolean } | null;
}

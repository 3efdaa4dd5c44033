/** `%` runs from 0 to 100, and a megabyte is a million bytes. */
export type ProbeUnit = "cores" | "MB" | "MB/s" | "%" | "ms" | "s" | "/s" | "/min" | "bytes" | "";

export interface ProbeKind {
  label: string;
  unit: ProbeUnit;
  /** How readings become one figure, over a phase or over one minute of a long run. */
  overTime: "mean" | "max" | "min";
  /** How the figure of several processes, channels or brokers is made from theirs. */
  together: "sum" | "max" | "min";
  /** Lower, unless this says otherwise. */
  better?: "higher";
}

export const TOGETHER = {
  sum: (a: number, b: number): number => a + b,
  max: Math.max,
  min: Math.min,
};

function kind(
  label: string,
  unit: ProbeUnit,
  overTime: ProbeKind["overTime"],
  together: ProbeKind["together"],
): ProbeKind {
  return { label, unit, overTime, together };
}

/**
 * The built-in series. One that is of a channel, broker, group or the like is named `kind:instance`, as in
 * `channelFill:c1` or `roundTrip:2`. In a pipeline of several processes, an instance begins with its process:
 * `cpu:edge`, `channelFill:edge/c1`.
 */
export const PROBE_SERIES = {
  cpu: kind("pipeline CPU", "cores", "mean", "sum"),
  memory: kind("pipeline memory", "MB", "max", "sum"),
  diskRead: kind("pipeline disk reads", "MB/s", "mean", "sum"),
  diskWrite: kind("pipeline disk writes", "MB/s", "mean", "sum"),
  openFiles: kind("open file descriptors", "", "max", "sum"),
  throttled: kind("pipeline CPU throttled", "%", "mean", "max"),
  gcTime: kind("time in GC pauses", "%", "mean", "max"),
  heapAfterGc: kind("heap after GC", "MB", "max", "sum"),

  channelFill: kind("channel fill", "%", "max", "max"),
  channelCapacity: { ...kind("channel capacity", "", "max", "min"), better: "higher" },
  channelPuts: { ...kind("channel puts", "/s", "mean", "sum"), better: "higher" },
  channelTakes: { ...kind("channel takes", "/s", "mean", "sum"), better: "higher" },
  sourceAccepted: { ...kind("events accepted by the source", "/s", "mean", "sum"), better: "higher" },
  sourceRefused: kind("puts refused by the channel", "/s", "mean", "sum"),
  sinkDrained: { ...kind("events drained by the sink", "/s", "mean", "sum"), better: "higher" },
  sinkEmpty: kind("empty sink batches", "/s", "mean", "sum"),
  sinkRollbacks: kind("sink rollbacks", "/s", "mean", "sum"),

  // Of a Java producer. It takes the two times and the batch size over its own last 30 to 60 s.
  producerQueue: kind("wait in the producer", "ms", "mean", "max"),
  producerLatency: kind("producer request latency", "ms", "mean", "max"),
  producerBatch: kind("producer batch size", "bytes", "mean", "max"),
  producerInFlight: kind("requests in flight", "", "mean", "max"),
  producerRequests: kind("producer requests", "/s", "mean", "sum"),
  producerRetries: kind("producer retries", "/s", "mean", "sum"),

  // Means over the produce requests since the last reading. The instance is the broker's id.
  brokerQueue: kind("broker request queue time", "ms", "mean", "max"),
  brokerLocal: kind("broker local time", "ms", "mean", "max"),
  brokerRemote: kind("broker remote time", "ms", "mean", "max"),
  brokerResponse: kind("broker response time", "ms", "mean", "max"),
  brokerIdle: { ...kind("broker handlers idle", "%", "mean", "min"), better: "higher" },
  /** By the path that the pipeline takes, so with any added delay. All above the least is a busy broker or machine. */
  roundTrip: kind("round trip to the broker", "ms", "min", "max"),
  brokerCpu: kind("broker CPU", "cores", "mean", "sum"),
  brokerMemory: kind("broker memory", "MB", "max", "sum"),
  brokerDiskRead: kind("broker disk reads", "MB/s", "mean", "sum"),
  brokerDiskWrite: kind("broker disk writes", "MB/s", "mean", "sum"),
  brokerThrottled: kind("broker CPU throttled", "%", "mean", "max"),

  groupLag: kind("consumer lag in records", "", "max", "max"),
  /** How long ago the oldest record that the group has yet to commit reached the topic. */
  groupCatchUp: kind("consumer time to catch up", "s", "max", "max"),

  harnessCpu: kind("harness CPU", "cores", "mean", "sum"),
  harnessMemory: kind("harness memory", "MB", "max", "sum"),
  harnessDiskRead: kind("harness disk reads", "MB/s", "mean", "sum"),
  harnessDiskWrite: kind("harness disk writes", "MB/s", "mean", "sum"),
  /** Of the control group that holds the harness, and with it every process that it starts. */
  machineThrottled: kind("machine CPU throttled", "%", "mean", "max"),
  machineBusy: kind("machine CPU busy", "%", "mean", "max"),
  steal: kind("CPU steal", "%", "mean", "max"),
} as const satisfies Record<string, ProbeKind>;

/** Figures that have no series of their own. Those of GC are of the pipeline, not the broker. */
export const PROBE_TOTALS = {
  cpuPerMillion: kind("CPU per million lines", "s", "mean", "sum"),
  gcPause: kind("longest GC pause", "ms", "max", "max"),
  gcPerMinute: kind("GC pauses", "/min", "mean", "sum"),
  fullGcPerMinute: kind("full GCs", "/min", "mean", "sum"),
} as const satisfies Record<string, ProbeKind>;

export type SeriesKind = keyof typeof PROBE_SERIES;

/** What the user reads from an endpoint of their own is named `custom:NAME`. */
export const CUSTOM = "custom";

export function seriesName(kind: string, instance?: string): string {
  return instance ? `${kind}:${instance}` : kind;
}

export function splitSeries(name: string): { kind: string; instance?: string } {
  const at = name.indexOf(":");
  return at < 0 ? { kind: name } : { kind: name.slice(0, at), instance: name.slice(at + 1) };
}

const KINDS = new Map<string, ProbeKind>(Object.entries({ ...PROBE_SERIES, ...PROBE_TOTALS }));

/** Of a series or a figure. One of the user's own has none. */
export function probeKind(name: string): ProbeKind | undefined {
  return KINDS.get(splitSeries(name).kind);
}

export function probeLabel(name: string): string {
  const { instance } = splitSeries(name);
  const label = probeKind(name)?.label;
  return label && instance ? `${label} (${instance})` : (label ?? instance ?? name);
}

/**
 * Side metrics of a phase or a run, by the name that a threshold uses. What could not be probed is absent.
 * Every kind of series that was read has a figure under its bare name, and so has each of its instances.
 */
export type ProbeFigures = Record<string, number>;

/** A place where a thread that reads the input was found. Threads are looked at only while a backlog grows. */
export interface StackSample {
  process: string;
  thread: string;
  /** As the JVM names it, such as `RUNNABLE` or `TIMED_WAITING`. */
  state: string;
  /** `package.Class.method`, innermost first. */
  frames: string[];
  count: number;
}

/** What a repeat's probes say of themselves. */
export interface ProbeNotes {
  /** How to show each series of the timeline's `probe` entries. */
  series: Record<string, { label: string; unit: string }>;
  missing: { probe: string; cause: string }[];
  /** The most frequent first. `stackCount` includes those that were too rare to keep. */
  stacks?: StackSample[];
  stackCount?: number;
}

export type ProbeEntry =
  /**
   * Readings, by the name of their series, over the second that ends at `atUs`, or after an hour the minute. A series
   * is left out until it is first other than zero, and one that is read less often skips entries.
   */
  | { kind: "probe"; atUs: number; values: Record<string, number> }
  /** A stop-the-world pause of a JVM, which began at `atUs`. Only the longest few of each second or minute are kept. */
  | { kind: "pause"; atUs: number; ms: number; process: string; full: boolean; broker?: true };

import { diffArrays } from "diff";
import type { RunRecord } from "../record/run-record.js";
import type { ConfigFile, JavaRuntime, Machine, ProcessSetup, Setup, Workload } from "../record/setup.js";
import { formatBytes, formatDuration } from "../record/units.js";

/** A setting that differs. Null means that the side does not have it. */
export interface SettingChange {
  what: string;
  before: string | null;
  after: string | null;
}

export interface ConfigChange {
  file: string;
  /** Each starts with `-` or `+`, as in a diff. */
  lines: string[];
}

export interface Differences {
  settings: SettingChange[];
  configs: ConfigChange[];
}

type Facts = Map<string, string>;

/** Two machines of one model report slightly different totals, depending on what their kernels reserve. */
const MEMORY_SLACK = 0.05;

/** The diff's time grows with the square of this. */
const MOST_EDITS = 1000;

/** Everything that differs between two runs, apart from their figures. */
export function differences(before: RunRecord, after: RunRecord): Differences {
  const notes = ({ labels, setup }: RunRecord): Facts =>
    factsOf({ label: labels, "git commit": setup.git && setup.git.commit.slice(0, 12) + (setup.git.dirty ? "+" : "") });
  const { settings, configs } = setupDifferences(before.setup, after.setup);
  return { settings: [...settings, ...changed(notes(before), notes(after))], configs };
}

/** What differs in what was measured. Labels and commits only describe it. */
function setupDifferences(before: Setup, after: Setup): Differences {
  return {
    settings: [
      ...workloadDifferences(before.workload, after.workload),
      ...changed(softwareFacts(before), softwareFacts(after)),
      ...hardwareDifferences(before.machine, after.machine),
    ],
    configs: configChanges(configsOf(before), configsOf(after)),
  };
}

export function isSameSetup(a: Setup, b: Setup): boolean {
  const { settings, configs } = setupDifferences(a, b);
  return settings.length + configs.length === 0;
}

export function workloadDifferences(before: Workload, after: Workload): SettingChange[] {
  const facts = ({ phases, ...rest }: Workload): Facts =>
    factsOf({
      ...rest,
      phases: phases.map(({ name }) => name).join(", "),
      ...Object.fromEntries(
        phases.map(({ name, fromRate, toRate, durationMs, ...others }) => {
          const rate = `${fromRate === toRate ? fromRate : `${fromRate} to ${toRate}`} lines/s`;
          const duration = durationMs % 1000 === 0 ? formatDuration(durationMs) : `${durationMs}ms`;
          return [`phase ${name}`, { rate, duration, ...others }];
        }),
      ),
    });
  return changed(facts(before), facts(after));
}

export function hardwareDifferences(before: Machine, after: Machine): SettingChange[] {
  const isSameMemory = Math.abs(after.memoryBytes - before.memoryBytes) <= MEMORY_SLACK * before.memoryBytes;
  const facts = ({ cpu, arch, cores, memoryBytes, limits, generators }: Machine): Facts =>
    factsOf({
      CPU: cpu,
      architecture: arch,
      cores,
      memory: isSameMemory ? null : formatBytes(memoryBytes),
      generators: generators?.join("; "),
      "CPU limit": limits.cores,
      "memory limit": limits.memoryBytes === null ? null : formatBytes(limits.memoryBytes),
    });
  return changed(facts(before), facts(after));
}

export function describeChange({ what, before, after }: SettingChange): string {
  return `${what}: ${before ?? "(none)"} -> ${after ?? "(none)"}`;
}

function softwareFacts({ scenario, pipeline, kafka, versions, machine }: Setup): Facts {
  const jdk = (java?: JavaRuntime): string | undefined => java && `${java.version} (${java.vendor})`;
  const process = ({ configs: _, java, javaOptions, command, ...rest }: ProcessSetup): object => ({
    ...rest,
    JDK: jdk(java),
    "JVM options": javaOptions.join(" ") || null,
    command: command.join(" ") || null,
  });
  const { java, ...broker } = kafka;
  // These keys either reappear here as what they resolved to, or do not touch what is measured.
  const {
    name,
    description,
    labels,
    repeat,
    thresholds,
    pipeline: _,
    kafka: cluster,
    load,
    faults,
    neighbours,
    probes,
    ...rest
  } = scenario;
  return factsOf({
    ...Object.fromEntries(pipeline.map((each, index) => [index ? `pipeline ${index + 1}` : "pipeline", process(each)])),
    kafka: { ...broker, JDK: jdk(java), brokers: (cluster as { brokers?: unknown } | undefined)?.brokers },
    load: { ...(load as object), phases: null },
    ...rest,
    Tailmark: versions.tailmark,
    "Node.js": versions.node,
    OS: machine.os,
    kernel: machine.kernel,
  });
}

/** Nested keys become one name, so that fields of later releases are compared without being listed here. */
function factsOf(tree: object, prefix = "", facts: Facts = new Map()): Facts {
  for (const [key, value] of Object.entries(tree)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "object" && !Array.isArray(value)) factsOf(value, `${prefix}${key} `, facts);
    else facts.set(prefix + key, typeof value === "string" ? value : JSON.stringify(value));
  }
  return facts;
}

function changed(before: Facts, after: Facts): SettingChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((what) => ({ what, before: before.get(what) ?? null, after: after.get(what) ?? null }))
    .filter((change) => change.before !== change.after);
}

function configsOf(setup: Setup): ConfigFile[] {
  return setup.pipeline.flatMap((process) => process.configs);
}

/** Files pair up by name, and the rest in order, since a variant is often a copy under another name. */
function configChanges(before: ConfigFile[], after: ConfigFile[]): ConfigChange[] {
  const unpaired = [...after];
  const take = (index: number): ConfigFile | undefined => (index < 0 ? undefined : unpaired.splice(index, 1)[0]);
  const namesakes = before.map((file) => take(unpaired.findIndex(({ name }) => name === file.name)));
  const pairs = before.map((file, index) => [file, namesakes[index] ?? unpaired.shift()]);
  return [...pairs, ...unpaired.map((file) => [undefined, file])]
    .map(([old, now]) => ({
      file: [...new Set([old?.name, now?.name])].filter(Boolean).join(" -> "),
      lines: old?.text === now?.text ? [] : changedLines(linesOf(old), linesOf(now)),
    }))
    .filter(({ lines }) => lines.length > 0);
}

/** Line endings, a byte order mark and blank lines are how a file was saved, not what it says. */
function linesOf(file: ConfigFile | undefined): string[] {
  return (file?.text ?? "")
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== "");
}

function changedLines(before: string[], after: string[]): string[] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return parts.flatMap(({ value, added, removed }) =>
    added || removed ? value.map((line) => `${added ? "+" : "-"} ${line}`) : [],
  );
}

import type { Finding } from "../record/run-record.js";
import type { ConfigFile, ContainerLimits } from "../record/setup.js";
import { placeholdersIn } from "./templates.js";

/** The log files that one process follows. */
export interface FileShare {
  files: { n: number; name: string }[];
  /** Present when the share is not all of the files. */
  only?: { glob: string; regex: string };
}

/** One process of the pipeline. Its strings still hold the placeholders whose values differ in every repeat. */
export interface ProcessSpec {
  name: string;
  version?: string;
  /** They make the program print the version that really runs. */
  versionArguments?: string[];
  /** Empty for a process that is already running, and for an image's own entrypoint. */
  command: string[];
  /** `mounts` maps a path in the container to one outside. */
  container?: ContainerLimits & { image: string; mounts: Record<string, string> };
  /** Absent for the process's own scratch folder. */
  cwd?: string;
  env: Record<string, string>;
  configs: ConfigFile[];
  /** Present when the configs are Java properties. The first holds Kafka clients, with keys under these prefixes. */
  properties?: { clients: string[] };
  /** The existing topic that each `{{topic-NAME}}` stands for. Any other is created for the repeat. */
  spareTopics?: Record<string, string>;
  /** To be made before it starts. */
  folders: string[];
  share: FileShare;
  /** Present when the process is, or starts, a JVM of our choosing. `classpath` comes before the fetched `jars`. */
  jvm?: { home?: string; options: string[]; jars: string[]; classpath: string[] };
  /** Those of `jvm.jars` that the scenario asked for. */
  ownJars?: string[];
  /** Commands to run around each repeat. */
  hooks: { cwd: string; before: string[][]; after: string[][] };
  /** For the user to read before it first starts. */
  notes: string[];
  /** What is wrong with its config, as far as reading it can tell. */
  findings?: Finding[];
  refusals: { line: string; remedy: string }[];
  /** A regular expression for the names of the JVM threads that read its input. */
  inputThreads?: string;
  stopGraceMs: number;
  /** How long after a rotation it may still deliver the old file's last lines. */
  lateAfterRotationMs?: number;
}

export function isExternal({ command, container }: ProcessSpec): boolean {
  return command.length === 0 && !container;
}

/** The placeholders that a process still needs filled. The configs of one that is already running are only recorded. */
export function placeholdersOf(spec: ProcessSpec): Set<string> {
  const { command, container, env, configs, jvm, hooks } = spec;
  const templates = [
    ...command,
    ...Object.values(env),
    ...(jvm?.options ?? []),
    ...[...hooks.before, ...hooks.after].flat(),
    ...Object.values(container?.mounts ?? {}),
    ...(isExternal(spec) ? [] : configs.map(({ text }) => text)),
  ];
  return new Set(templates.flatMap(placeholdersIn));
}

import type * as z from "zod";
import {
  anyText,
  bytes,
  choice,
  duration,
  either,
  flag,
  integer,
  list,
  map,
  matching,
  number,
  oneOrMany,
  parsed,
  section,
  text,
} from "./fields.js";

const DAY_MS = 86_400_000;

/** Each is above what a user needs, and docs/scenarios.md lists them. */
export const LIMITS = {
  rate: 20_000_000,
  streams: 4000,
  partitions: 4000,
  phases: 200,
  lineBytes: 4 * 2 ** 20,
  weights: 1_000_000,
  durationMs: 30 * DAY_MS,
  lines: 2 ** 40,
  repeats: 1000,
} as const;

export const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;

const name = matching(NAME, "names a folder, so it can hold only letters, digits, dots, dashes and underscores.");
const version = matching(/^\d[\w.-]*$/, "is not a version. Write it as 1.11.0.");
const topic = matching(/^[\w.-]{1,249}$/, "is not a topic's name: those hold only letters, digits, dots, - and _.");
const rate = number(0, LIMITS.rate);
const wait = duration(100, LIMITS.durationMs);
const pattern = parsed((source) => new RegExp(source) && source);

const phase = section({
  name: text.optional(),
  rate: either((input) => typeof input === "object", section({ from: rate, to: rate }), rate).describe(
    "Lines a second over all streams; 0 is silence, and { from, to } is a ramp.",
  ),
  duration: duration(1, LIMITS.durationMs),
  warmup: flag.default(false).describe("Shown, but left out of the total, of latency thresholds and of comparisons."),
});

const load = section({
  into: choice("files").default("files"),
  files: integer(1, LIMITS.streams).optional().describe("How many log files, each one stream."),
  weights: list(number(0.000001, LIMITS.weights)).optional().describe("Each file's share of the rate."),
  lineBytes: bytes(64, LIMITS.lineBytes).default(256).describe("The size of a line, with its newline."),
  seed: integer(0, 2 ** 31 - 1)
    .default(1)
    .describe("The same seed gives the same content."),
  dir: text.optional().describe("Where the log files go; by default a scratch folder."),
  fileName: matching(/^(?!\.\.?$)[^/\\]+$/, "is a path. Put the folder in load.dir.")
    .default("tailmark-{{n}}.log")
    .describe("{{n}} is the file's number."),
  filtered: pattern.optional().describe("A regular expression for the lines that the pipeline is meant to drop."),
  maxBacklog: bytes(1, 1e15)
    .default(256e6)
    .describe("On a pipeline or cluster that Tailmark did not start, the load stops past this many undelivered bytes."),
  phases: list(phase)
    .min(1, "needs at least one phase.")
    .max(LIMITS.phases, `can hold at most ${LIMITS.phases} phases.`),
});

const process = section({
  name: name.optional(),
  use: text.optional().describe("A preset's name."),
  command: list(anyText)
    .min(1, "needs a program to run.")
    .optional()
    .describe("A program and its arguments; no shell."),
  external: flag.optional().describe("The pipeline is already running."),
  config: oneOrMany(text).optional().describe("Config files, relative to the scenario."),
  agent: text.optional().describe("Which agent to run, when a Flume config has several."),
  version: version.optional(),
  java: text.optional().describe("A JDK's home."),
  javaOptions: oneOrMany(text).optional(),
  env: map(anyText).optional().describe("Added to Tailmark's own environment."),
});

const kafka = section({
  version: version.optional(),
  partitions: integer(1, LIMITS.partitions).optional(),
  config: map(anyText).optional().describe("Settings of the broker that Tailmark starts."),
  brokers: oneOrMany(text).optional().describe("host:port[,...] of an existing cluster."),
  topic: topic.optional(),
});

export const scenarioSchema = section({
  name: name.optional(),
  description: anyText.optional(),
  load,
  pipeline: oneOrMany(process).optional(),
  kafka: kafka.prefault({}),
  thresholds: either(
    (input) => input === "",
    anyText.transform((): string[] => []),
    oneOrMany(text),
  ).optional(),
  ready: section({ limit: wait.default("120s") }).prefault({}),
  drain: section({ quiet: wait.default("30s"), limit: wait.default("10m") }).prefault({}),
  repeat: integer(1, LIMITS.repeats).default(1),
  vars: map(anyText).default({}),
  labels: map(anyText).default({}),
});

export type Scenario = z.output<typeof scenarioSchema>;
export type ProcessEntry = z.output<typeof process>;

import { formatBytes } from "../record/units.js";
import {
  bytes,
  choice,
  duration,
  either,
  flag,
  integer,
  list,
  matching,
  number,
  parsed,
  section,
  text,
} from "./fields.js";
import { LIMITS } from "./limits.js";
import { parseBytes, parseNumber } from "./quantities.js";
import { producer } from "./schema-producer.js";

export const LINE_BYTES = 256;

const rate = number(0, LIMITS.rate);
const isMap = (input: unknown): boolean => typeof input === "object";
const pattern = parsed((source) => new RegExp(source) && source);

const time = duration(1, LIMITS.durationMs);
const lineSize = bytes(64, LIMITS.lineBytes);

const recording = section({
  csv: text.describe("A file of times and rates, which is fitted to the phase's duration."),
  column: text.optional().describe("The heading or number of the column that has the rate."),
  scale: number(0.000001, 1e6).optional().describe("Multiplies every rate."),
});
const isRecording = (input: unknown): boolean =>
  Object.keys(input ?? {}).some((key) => /^(csv|col|sca|file)/i.test(key));

export const FOREVER = "forever";
const isForever = (input: unknown): boolean => String(input).toLowerCase() === FOREVER;

const phase = section({
  name: text.optional(),
  rate: either(isMap, either(isRecording, recording, section({ from: rate, to: rate })), rate).describe(
    "Lines a second over all streams; 0 is silence, { from, to } is a ramp, and { csv } a recording.",
  ),
  bursts: section({ rate, every: time, for: time }).optional().describe("A higher rate at the end of every period."),
  duration: either(isForever, choice(FOREVER), duration(1, LIMITS.durationMs)).describe(
    "A time, or for the last phase forever.",
  ),
  warmup: flag.default(false).describe("Shown, but left out of the total, of latency thresholds and of comparisons."),
});

export function isSize(input: unknown): boolean {
  return /b\s*$/i.test(String(input));
}

const percent = parsed((input) => {
  const value = /%$/.test(input.trim()) ? parseNumber(input.trim().slice(0, -1)) : Number.NaN;
  if (!(value > 0 && value <= 100))
    throw new Error(`"${input}" is not a share. Write it as 90%, above 0% and up to 100%.`);
  return `${value}%`;
});

/** Checked, but kept as text, as its unit is what tells it from a time. */
function sizeText(least: number, most: number): ReturnType<typeof duration> {
  return parsed((input) => {
    const value = parseBytes(input);
    if (value < least || value > most) throw new Error(`must be from ${formatBytes(least)} to ${formatBytes(most)}.`);
    return input;
  });
}

const fileGroup = section({
  count: integer(1, LIMITS.streams).default(1),
  share: percent.optional().describe("The group's part of the rate. Groups without one split the rest by file."),
  appears: time.optional().describe("When its files are created, from the schedule's start."),
  idle: section({ at: duration(0, LIMITS.durationMs).default("0s"), for: time })
    .optional()
    .describe("A span in which its files get no lines."),
});

const rotation = section({
  mode: choice("rename", "copytruncate", "delete").default("rename"),
  every: either(isSize, sizeText(1000, 1e15), duration(10, LIMITS.durationMs)).describe(
    "A time such as 10s, or a size such as 64MB.",
  ),
  keep: integer(1, LIMITS.keep).optional().describe("How many old files each stream keeps."),
  wait: duration(0, LIMITS.durationMs)
    .optional()
    .describe("How long after a rotation its missing lines are awaited; by default the preset says."),
});

const backlog = either(
  isMap,
  section({ lines: integer(1, LIMITS.lines) }),
  parsed((input) => {
    if (!isSize(input)) throw new Error(`"${input}" has no unit. Write a size such as 500MB, or { lines: 1m }.`);
    if (parseBytes(input) === 0) throw new Error("is empty. Remove it, or give it a size.");
    return input;
  }),
);

export const load = section({
  into: choice("files", "kafka", "stdout").default("files"),
  producer: producer.optional(),
  files: either(
    Array.isArray,
    list(fileGroup)
      .min(1, "needs at least one group.")
      .max(LIMITS.fileGroups, `can hold at most ${LIMITS.fileGroups} groups.`),
    integer(1, LIMITS.streams),
  )
    .optional()
    .describe("How many log files, each one stream; or groups of them that are loaded differently."),
  folders: integer(1, LIMITS.streams).optional().describe("Spreads the files over this many folders inside load.dir."),
  rotation: either(isMap, rotation, choice("none")).optional().describe("A long run rotates unless this is none."),
  backlog: backlog.optional().describe("Written before the pipeline starts: a size, or { lines }."),
  weights: list(number(0.000001, LIMITS.weights)).optional().describe("Each file's share of the rate."),
  arrivals: choice("even", "poisson").optional().describe("Whether lines are evenly spaced, as by default, or random."),
  lineBytes: either(
    isMap,
    section({
      min: lineSize.optional(),
      p50: lineSize,
      p90: lineSize.optional(),
      p99: lineSize.optional(),
      max: lineSize.optional(),
    }),
    lineSize,
  )
    .default(LINE_BYTES)
    .describe("The size of a line, with its newline, or percentiles of it."),
  giants: section({ every: integer(2, 1e9), bytes: lineSize })
    .optional()
    .describe("One line in so many has this size."),
  format: choice("text", "json", "access").optional().describe("By default, text."),
  nonAscii: percent.optional().describe("The share of lines with text outside ASCII."),
  stackTraces: either(isMap, section({ share: percent, bytes: bytes(200, 1e6).optional() }), percent)
    .optional()
    .describe("The share of lines that carry a stack trace."),
  sample: either(
    isMap,
    section({
      file: text,
      firstLine: pattern.optional().describe("What a line starts with, where lines run over several rows."),
      markAfter: pattern.optional().describe("The marker goes straight after this pattern's first match."),
    }),
    text,
  )
    .optional()
    .describe("A file of your own lines, to replay in place of made-up ones."),
  seed: integer(0, 2 ** 31 - 1)
    .default(1)
    .describe("The same seed gives the same content."),
  dir: text.optional().describe("Where the log files go; by default a scratch folder."),
  fileName: matching(/^(?!\.\.?$)[^/\\]+$/, "is a path. Put the folder in load.dir.")
    .optional()
    .describe("{{n}} is the file's number."),
  spool: section({ every: duration(1, LIMITS.durationMs) })
    .optional()
    .describe("Move finished files in, instead of appending in place."),
  filtered: pattern.optional().describe("A regular expression for the lines that the pipeline is meant to drop."),
  maxBacklog: bytes(1, 1e15)
    .default(256e6)
    .describe("On a pipeline or cluster that Tailmark did not start, the load stops past this many undelivered bytes."),
  phases: list(phase)
    .min(1, "needs at least one phase.")
    .max(LIMITS.phases, `can hold at most ${LIMITS.phases} phases.`),
});

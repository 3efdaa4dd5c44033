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
import { producer } from "./schema-producer.js";

const rate = number(0, LIMITS.rate);
const pattern = parsed((source) => new RegExp(source) && source);

const phase = section({
  name: text.optional(),
  rate: either((input) => typeof input === "object", section({ from: rate, to: rate }), rate).describe(
    "Lines a second over all streams; 0 is silence, and { from, to } is a ramp.",
  ),
  duration: duration(1, LIMITS.durationMs),
  warmup: flag.default(false).describe("Shown, but left out of the total, of latency thresholds and of comparisons."),
});

export const load = section({
  into: choice("files", "kafka").default("files"),
  producer: producer.optional(),
  files: integer(1, LIMITS.streams).optional().describe("How many log files, each one stream."),
  weights: list(number(0.000001, LIMITS.weights)).optional().describe("Each file's share of the rate."),
  lineBytes: bytes(64, LIMITS.lineBytes).default(256).describe("The size of a line, with its newline."),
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

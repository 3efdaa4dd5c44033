import { formatBytes } from "../record/units.js";
import { anyText, bytes, choice, duration, either, list, oneOrMany, parsed, section, text } from "./fields.js";
import { LIMITS } from "./limits.js";
import { parseBytes } from "./quantities.js";

export const MOST_FAULTS = 200;
const LONGEST_FAULT_MS = 3_600_000;
/** Half of what a topic of ours keeps. */
const MOST_BEHIND_BYTES = 1e9;
const BYTE_RATES = { least: 1e3, most: 2e9 };

const command = list(anyText).min(1, "needs a program to run.");

const fault = section({
  at: duration(1000, LIMITS.durationMs).describe("From the schedule's start."),
  target: text.optional().describe("pipeline, the name of one of its processes, broker, or broker-N."),
  do: choice("pause", "stop", "kill", "reassign").optional(),
  for: duration(0, LONGEST_FAULT_MS).optional().describe("How long until it is undone."),
  run: command.optional().describe("Your own command, in place of do; no shell."),
  undo: command.optional().describe("A command that undoes run. It runs however the repeat ends."),
  name: text.optional().describe("What reports call it."),
});

export const faults = either(
  (input) => input === "",
  anyText.transform(() => []),
  oneOrMany(fault),
);

const byteRate = parsed((input) => {
  const value = parseBytes(input.replace(/\/s\s*$/i, ""));
  if (value >= BYTE_RATES.least && value <= BYTE_RATES.most) return value;
  throw new Error(`must be from ${formatBytes(BYTE_RATES.least)}/s to ${formatBytes(BYTE_RATES.most)}/s.`);
});

export const neighbours = section({
  write: byteRate.optional().describe("Traffic on another topic, such as 20MB/s."),
  read: byteRate.optional().describe("How fast a consumer reads that topic, far behind its end."),
  behind: bytes(1e6, MOST_BEHIND_BYTES).optional().describe("How far behind; 256MB by default."),
  recordBytes: bytes(16, 500_000).default(1024),
});

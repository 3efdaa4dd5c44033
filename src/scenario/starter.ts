import { stringify } from "yaml";
import type { Bench } from "../flume/adoption.js";

export const SCHEMA_FILE = "tailmark.schema.json";

/** What a starter scenario must say for its pipeline to run. */
export interface Starter {
  input: Bench["input"];
  files: number;
  processes: { agent?: string; drop: { id: string; reason: string }[] }[];
}

function quoted(text: string): string {
  return /^[\w./-]+$/.test(text) ? stringify(text).trim() : JSON.stringify(text);
}

function processLines(use: string, configs: string[], { agent, drop }: Starter["processes"][number]): string[] {
  const dropped = drop.map(({ id, reason }) => `  - ${quoted(id)} # It ${reason.replace(/\s+/g, " ")}`);
  return [
    `use: ${quoted(use)}`,
    `config: ${configs.length === 1 ? quoted(configs[0]!) : `[${configs.map(quoted).join(", ")}]`}`,
    ...(agent ? [`agent: ${quoted(agent)}`] : []),
    ...(drop.length > 0
      ? ["# These cannot be pointed at the benchmark, so the agent runs without them.", "drop:"]
      : []),
    ...dropped,
  ];
}

export function starterText(
  name: string,
  use: string,
  configs: string[],
  { input, files, processes }: Starter,
): string {
  const entries = processes.map((process) => processLines(use, configs, process));
  const pipeline =
    entries.length === 1 ? entries[0]! : entries.flatMap((lines) => lines.map((line, at) => (at ? "  " : "- ") + line));
  const into = {
    files: [`files: ${files}`],
    spool: [`files: ${files}`, "spool: { every: 100ms } # How often a finished file is moved in."],
    kafka: ["into: kafka # The pipeline reads a topic."],
  }[input];
  const indent = (lines: string[]): string => lines.map((line) => `  ${line}`).join("\n");
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
name: ${quoted(name)}

load:
${indent(into)}
  lineBytes: 256 # With the newline.
  # A rate is lines a second, in all. Put your own quiet, usual and peak rates here.
  phases:
    - { name: warm-up, rate: 2000, duration: 10s, warmup: true } # Shown, but not judged for latency.
    - { name: low, rate: 200, duration: 10s }
    - { name: steady, rate: 2000, duration: 20s }

# Paths are relative to this file. A config is never changed: each run renders a copy.
pipeline:
${indent(pipeline)}

# Tailmark starts a broker of its own, unless you name a cluster.
# kafka:
#   brokers: HOST:9092
#   topic: AN_EXISTING_TOPIC
${input === "kafka" ? "#   inputTopic: ANOTHER_EXISTING_TOPIC\n" : ""}
# A lost line fails the run. Once you have a first number, add your own limits.
# thresholds:
#   - p99 < 500ms
#   - steady.max < 2s
`;
}

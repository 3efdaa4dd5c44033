import { parseLines } from "dot-properties";
import { suggest } from "../failure/nearest.js";
import type { ConfigFile } from "../record/setup.js";

export function agentsIn({ text }: ConfigFile): string[] {
  const keys = parseLines(text).flatMap((line) => (Array.isArray(line) ? line[0]! : []));
  return [...new Set(keys.flatMap((key) => /^([^.]+)\.channels$/.exec(key)?.[1] ?? []))];
}

/** Flume runs the agent that it is told to, and with a wrong name it idles without a word. */
export function chooseAgent(file: ConfigFile, wanted: string | undefined): string {
  const { name } = file;
  const agents = agentsIn(file);
  if (agents.length === 0) {
    throw new Error(`The file ${name} defines no Flume agent: it has no line such as "agent.channels = memory".`);
  }
  if (wanted === undefined && agents.length > 1) {
    throw new Error(`The file ${name} defines the agents ${agents.join(", ")}. Choose one with pipeline.agent.`);
  }
  if (wanted !== undefined && !agents.includes(wanted)) {
    throw new Error(`The file ${name} has no agent "${wanted}". ${suggest(wanted, agents)}`);
  }
  return wanted ?? agents[0]!;
}

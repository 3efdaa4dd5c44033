import { basename } from "node:path";
import { Failure, messageOf } from "../failure/failure.js";
import { Agent } from "../flume/agent.js";
import { agentsIn, chooseAgent } from "../flume/agents.js";
import { checkAgent } from "../flume/check.js";
import { uncheckedIn } from "../flume/ignored-keys.js";
import { KNOWN_RELEASES, releaseOf } from "../flume/release.js";
import type { CheckStep, Checkup } from "../record/checkup.js";
import { plural } from "../record/units.js";
import { readTextFile } from "../scenario/text-file.js";

export function isFlumeConfig(path: string): boolean {
  if (/\.(conf|properties)$/i.test(path)) return true;
  try {
    return !/\.(ya?ml|json)$/i.test(path) && agentsIn({ name: path, text: readTextFile(path) }).length > 0;
  } catch {
    return false;
  }
}

/** Reads every agent of the file, and starts nothing. */
export function checkFlumeConfig(path: string, version = KNOWN_RELEASES.at(-1)!): Checkup {
  const release = releaseOf(version, true);
  if (!release) {
    throw new Failure(
      "usage",
      `--flume: the keys of "${version}" are not known. Choose from: ${KNOWN_RELEASES.join(", ")}.`,
    );
  }
  const agents = readAgents(path);
  const findings = agents.flatMap((agent) => checkAgent(agent, release));
  const steps = agents.map((agent): CheckStep => {
    const counts = ["source", "channel", "sink"].map((noun) =>
      plural(agent.components.filter(({ kind }) => kind === `${noun}s`).length, noun),
    );
    const unchecked = uncheckedIn(agent);
    const rest =
      unchecked.length > 0 ? `. The keys of ${unchecked.join(", ")} are not known, and were passed over` : "";
    return {
      name: `agent ${agent.name}`,
      status: "ok",
      detail: `${counts.join(", ")}, read as ${release.name} would${rest}`,
    };
  });
  return { scenario: basename(path), verdict: findings.length > 0 ? "fail" : "pass", steps, findings };
}

function readAgents(path: string): Agent[] {
  try {
    const file = { name: basename(path), text: readTextFile(path) };
    const names = agentsIn(file);
    return (names.length > 0 ? names : [chooseAgent(file, undefined)]).map((name) => new Agent(file, name));
  } catch (error) {
    throw new Failure("usage", messageOf(error));
  }
}

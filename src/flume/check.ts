import type { Finding } from "../record/run-record.js";
import type { Agent } from "./agent.js";
import { oversizedBatches } from "./batch-limits.js";
import { ignoredKeys } from "./ignored-keys.js";
import { topicLoops } from "./loops.js";
import type { Release } from "./release.js";
import { serialGroups } from "./sink-groups.js";

/** The gravest first. */
const CHECKS: ((agent: Agent, release: Release) => Finding[])[] = [
  oversizedBatches,
  topicLoops,
  ignoredKeys,
  serialGroups,
];

/** What reading an agent's config shows. Nothing is said of a release that is not known. */
export function checkAgent(agent: Agent, release: Release | undefined): Finding[] {
  return release ? CHECKS.flatMap((check) => check(agent, release)) : [];
}

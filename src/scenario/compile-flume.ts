import { existsSync } from "node:fs";
import { join } from "node:path";
import { suggest } from "../failure/nearest.js";
import { adopt, describeAdoption } from "../flume/adopt.js";
import { Adoption, type Bench, type Refusal } from "../flume/adoption.js";
import { Agent } from "../flume/agent.js";
import { checkAgent } from "../flume/check.js";
import { checkDefaultArguments, readInstallation } from "../flume/installation.js";
import { releaseOf } from "../flume/release.js";
import type { Context, Draft } from "./compile-process.js";
import { asList } from "./fields.js";
import { fill } from "./templates.js";
import { userPath } from "./user-path.js";

/** Reads a Flume process's agent and installation. False if the config cannot be read. */
export function openFlume(draft: Draft, context: Context): boolean {
  const { path, entry, spec } = draft;
  const { source } = context;
  const [config] = spec.configs;
  // An empty text has been reported already, if it is what a bad placeholder left.
  if (!config?.text) source.throwProblems();
  const agent = source.attempt([...path, "config"], () => new Agent(config!, entry.agent));
  if (!agent) return false;

  const chosen = (key: "allow" | "drop", kinds: RegExp): string[] => {
    const ids = agent.components.map(({ id }) => id).filter((id) => kinds.test(id));
    for (const id of asList(entry[key]).filter((each) => !ids.includes(each))) {
      const nearest = ids.find((each) => each.endsWith(`.${id}`));
      source.report([...path, key], `cannot name "${id}". ${suggest(nearest ?? id, ids)}`);
    }
    return asList(entry[key]).filter((id) => ids.includes(id));
  };
  source.attempt([...path, entry.home ? "home" : "use"], () =>
    entry.home && !entry.image ? useInstallation(draft, context) : checkDefaultArguments([]),
  );
  // Before adoption, so that the keys are those of the user's file.
  spec.findings = checkAgent(agent, releaseOf(spec.version, !entry.home && !entry.image));
  draft.adoption = new Adoption(agent, { allow: chosen("allow", /./), drop: chosen("drop", /^(sources|sinks)\./) });
  spec.command = spec.command.map((word) => fill(word, { agent: agent.name }));
  spec.configs[0] = { name: config!.name, text: agent.text() };
  return true;
}

function useInstallation({ entry, preset, spec, render }: Draft, { baseDir }: Context): void {
  const home = userPath(baseDir, render("home", entry.home!));
  const confDir = entry.confDir ? userPath(baseDir, render("confDir", entry.confDir)) : join(home, "conf");
  if (entry.confDir && !existsSync(confDir)) throw new Error(`There is no folder ${confDir}. Mend confDir.`);
  const { version, classpath, javaHome, javaOptions, env, configs, notes } = readInstallation(home, confDir, spec.env);
  checkDefaultArguments(classpath);
  if (entry.version && entry.version !== version) {
    throw new Error(`holds Flume ${version}, but version asks for ${entry.version}. Remove one of the two.`);
  }
  // The later option wins: the preset's, then the installation's, then the scenario's.
  const options = (spec.jvm?.options ?? []).toSpliced(preset!.javaOptions.length, 0, ...javaOptions);
  spec.jvm = { home: spec.jvm?.home ?? javaHome, options, jars: [], classpath };
  spec.version = version;
  spec.env = { ...env, ...spec.env };
  spec.configs.push(...configs);
  spec.notes.push(...notes);
}

/** Makes every Flume config of the pipeline safe to run, or reports what stands in the way. */
export function adoptFlume(drafts: Draft[], bench: Bench, { source }: Context): void {
  const agents = drafts.flatMap(({ adoption, ...draft }) => (adoption ? { ...draft, adoption } : []));
  for (const { adoption, spec } of agents) adoption.files = spec.share.files.map(({ n }) => n);
  adopt(
    agents.map(({ adoption }) => adoption),
    bench,
  );
  for (const { path, spec, adoption } of agents) {
    const { agent, refusals, folders, clients } = adoption;
    for (const refusal of refusals) source.report([...path, "config"], explainRefusal(refusal));
    spec.configs[0] = { name: agent.file.name, text: agent.text() };
    spec.properties = { clients };
    spec.folders = folders;
    spec.notes.push(...describeAdoption(adoption));
  }
}

function explainRefusal({ component: { id, kind, agent }, reason, needs }: Refusal): string {
  const drop = kind === "sources" || kind === "sinks" ? `To run without it, add drop: [${id}]. ` : "";
  const remedy = needs ? "" : ` ${drop}To run it as it is, add allow: [${id}].`;
  return `In ${agent.file.name}, ${id} ${reason}${remedy}`;
}

import type { Finding } from "../record/run-record.js";
import { plural } from "../record/units.js";
import { type Agent, type Component, pairsIn, words } from "./agent.js";
import { agentsIn } from "./agents.js";
import { stepsOf } from "./events.js";
import { GIVES_WAY_TO, KEYS } from "./keys.js";
import { nearestTo, realKey } from "./real-key.js";
import type { Release } from "./release.js";
import { KINDS } from "./types.js";
import { entryFor, groupVocabulary, type Vocabulary, vocabularyOf } from "./vocabulary.js";

const SECTIONS = [...KINDS, "sinkgroups"];
const MOST_KEYS = 50;

/** Says what to do about a key that does nothing. No advice quotes a value, which may be a secret. */
type Judge = (key: string, fullKey: string) => string | undefined;

/** One finding for all of them, so that none is crowded out of a short list. */
export function ignoredKeys(agent: Agent, release: Release): Finding[] {
  const { file } = agent;
  const judges = judgesOf(agent, release);
  const isFirst = agentsIn(file)[0] === agent.name;
  const others = agentsIn(file).filter((name) => name !== agent.name);
  const ignored: { fullKey: string; line: number; advice: string }[] = [];
  for (const [fullKey, offset] of new Map(
    pairsIn(file).flatMap(({ key, value, range }) => (value.trim() ? [[key.trim(), range[0]]] : [])),
  )) {
    const [owner = "", section = "", name = "", ...rest] = fullKey.split(".");
    if (rest.length === 0 || others.includes(owner) || ignored.length === MOST_KEYS) continue;
    const judge = owner === agent.name ? judges.get(`${section}.${name.trim()}`) : undefined;
    const advice = judge
      ? judge(rest.join("."), fullKey)
      : (owner === agent.name || isFirst) && strayAdvice(agent, fullKey, [...judges.keys()]);
    // From 1.10 on, any key may serve as a variable for the others.
    if (!advice || file.text.includes(`\${${fullKey}}`)) continue;
    ignored.push({ fullKey, advice, line: file.text.slice(0, offset).split("\n").length });
  }
  if (ignored.length === 0) return [];
  const count = `${ignored.length === MOST_KEYS ? "at least " : ""}${plural(ignored.length, "key")}`;
  return [
    {
      id: "flume-ignored-keys",
      summary: `${release.name} ignores ${count} of ${file.name}.`,
      evidence: `Without effect: ${ignored.map(({ fullKey, line }) => `${fullKey} (line ${line})`).join(", ")}.`,
      remedy: ignored.map(({ advice }) => advice).join("\n"),
    },
  ];
}

/** The components and steps whose keys are not judged. */
export function uncheckedIn({ components }: Agent): string[] {
  return components
    .filter(({ kind }) => kind !== "configfilters")
    .flatMap((component) => [component, ...(component.kind === "sources" ? stepsOf(component) : [])])
    .filter(({ kind, type }) => KEYS[`${kind}.${type}`] === undefined)
    .map(({ id }) => id);
}

function judgesOf(agent: Agent, release: Release): Map<string, Judge> {
  const judges = new Map<string, Judge>();
  for (const component of agent.components) {
    const vocabulary = vocabularyOf(component, release);
    const type = `${component.kind}.${component.type}`;
    judges.set(component.id, (key, fullKey) => {
      if (!vocabulary) return undefined;
      return (
        unknownAdvice(key, fullKey, type, vocabulary, (real) => component.get(real)) ?? overruledAdvice(component, key)
      );
    });
  }
  for (const group of words(agent.get("sinkgroups"))) {
    const [id, vocabulary] = [`sinkgroups.${group}`, groupVocabulary(agent, group)];
    judges.set(id, (key, fullKey) =>
      unknownAdvice(key, fullKey, "sinkgroups", vocabulary, (real) => agent.get(`${id}.${real}`)),
    );
  }
  return judges;
}

function unknownAdvice(
  key: string,
  fullKey: string,
  type: string,
  vocabulary: Vocabulary,
  settingOf: (key: string) => string | undefined,
): string | undefined {
  const entry = entryFor(vocabulary, key);
  if (entry) return vocabulary.get(entry) && `Remove ${fullKey}: ${vocabulary.get(entry)}.`;
  const real = realKey(key, type, vocabulary);
  if (!real) return `Remove ${fullKey}: there is no such key, nor one like it.`;
  return settingOf(real) ? `Remove ${fullKey}: the real key, ${real}, is set too.` : `Rename ${fullKey} to ${real}.`;
}

/** A real key, whose value Flume puts another in place of. */
function overruledAdvice(component: Component, key: string): string | undefined {
  const [fullKey, value] = [component.fullKey(key), component.get(key)];
  if (key === "kafka.consumer.enable.auto.commit" && value?.toLowerCase() !== "false") {
    return `Remove ${fullKey}: Flume always turns it off.`;
  }
  const winner = /^kafka\.\w+\.bootstrap\.servers$/.test(key)
    ? "kafka.bootstrap.servers"
    : GIVES_WAY_TO[`${component.kind}.${component.type}`]?.[key];
  const winning = winner && component.get(winner);
  return winning && winning !== value ? `Remove ${fullKey}: ${winner} overrules it.` : undefined;
}

/** A key that reaches no component, by a slip in the name of the agent, the section or the component. */
function strayAdvice(agent: Agent, fullKey: string, ids: string[]): string | undefined {
  const [owner, section, name, ...rest] = fullKey.split(".") as [string, string, string, ...string[]];
  const isWhole = new RegExp(
    String.raw`^\s*${[owner, section, name].map((step) => step.replace(/\W/g, ".")).join("\\.")}\.(type|sinks)\b`,
    "m",
  );
  // One that is fully described, and not listed, has been switched off on purpose.
  if (SECTIONS.includes(section) && isWhole.test(agent.file.text)) return undefined;
  const realSection = nearestTo(section, SECTIONS);
  const names = ids.filter((id) => id.startsWith(`${realSection}.`)).map((id) => id.slice(realSection!.length + 1));
  if (owner !== agent.name && !names.includes(name)) return undefined;
  const realName = names.length === 1 ? names[0] : nearestTo(name, names);
  if (!realName) return `Remove ${fullKey}: the agent lists no ${section}.${name}.`;
  return `Rename ${fullKey} to ${[agent.name, realSection, realName, ...rest].join(".")}.`;
}

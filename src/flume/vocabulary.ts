import { type Agent, type Component, words } from "./agent.js";
import { CLIENT_PLUGIN, OPEN_SETTINGS, ROLES, settingsOf } from "./client-keys.js";
import { stepsOf } from "./events.js";
import { COMMON_KEYS, KEYS, LIFETIMES } from "./keys.js";
import { isBefore, type Release } from "./release.js";
import { typeOf } from "./types.js";

/** The keys that something reads. Those that only another release reads come with the reason why this one does not. */
export type Vocabulary = Map<string, string | undefined>;

/** The entry that covers a key: itself, or one such as `headers.*`. */
export function entryFor(vocabulary: Vocabulary, key: string): string | undefined {
  if (vocabulary.has(key)) return key;
  return [...vocabulary.keys()].find((entry) => entry.endsWith("*") && key.startsWith(entry.slice(0, -1)));
}

/** Absent for a plugin, and for a type whose keys are not listed. */
export function vocabularyOf(component: Component, release: Release): Vocabulary | undefined {
  const type = `${component.kind}.${component.type}`;
  if (KEYS[type] === undefined) return undefined;
  const own = words(`${COMMON_KEYS[component.kind]} ${KEYS[type]}`).map((key): [string, string?] => {
    const { since, until } = LIFETIMES[type]?.[key] ?? {};
    if (since && isBefore(release.line, since)) return [key, `it needs Flume ${since}`];
    return [key, until && isBefore(until, release.line) ? `only Flume ${until} reads it` : undefined];
  });
  const entries = [
    ...own,
    ...(component.kind === "sources" ? stepKeys(component).map((key): [string] => [key]) : []),
    ...(component.type === "kafka" ? clientKeys(component, release) : []),
  ];
  return new Map(entries.map(([key, why]) => [key, why]));
}

export function processorOf(agent: Agent, group: string): string | undefined {
  return typeOf("processors", agent.get(`sinkgroups.${group}.processor.type`) ?? "default");
}

export function groupVocabulary(agent: Agent, group: string): Vocabulary {
  const keys = ["sinks", ...nested("processor.", `processors.${processorOf(agent, group)}`)];
  return new Map(keys.map((key) => [key, undefined]));
}

function nested(prefix: string, type: string): string[] {
  return words(`type ${KEYS[type] ?? "*"}`).map((key) => prefix + key);
}

/** An interceptor that has a type and is not listed has been switched off on purpose. */
function stepKeys(source: Component): string[] {
  const steps = stepsOf(source);
  const parked = source
    .keys(/^interceptors\.[^.]+\.type$/)
    .map((key) => key.replace(/type$/, ""))
    .filter((prefix) => !steps.some((step) => step.prefix === prefix));
  return [
    ...steps.flatMap(({ prefix, kind, type }) => nested(prefix, `${kind}.${type}`)),
    ...parked.map((prefix) => `${prefix}*`),
  ];
}

function clientKeys(component: Component, { client, line }: Release): [string, string?][] {
  return ROLES[component.kind]!.flatMap((role) => {
    const prefix = `kafka.${role}.`;
    const hasPlugin = component.keys(CLIENT_PLUGIN).some(
      (key) =>
        key.startsWith(prefix) &&
        component
          .get(key)!
          .split(/[\s,]+/)
          .some((name) => !name.startsWith("org.apache.kafka.")),
    );
    return [
      ...settingsOf(role).map(({ name, since }): [string, string?] => [
        prefix + name,
        client && isBefore(client, since)
          ? `the Kafka client of Flume ${line} is ${client}, which is too old for it`
          : undefined,
      ]),
      ...(hasPlugin ? ["*"] : OPEN_SETTINGS).map((name): [string] => [prefix + name]),
    ];
  });
}

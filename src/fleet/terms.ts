import { createHash } from "node:crypto";
import type { Plan } from "../scenario/plan.js";

/** A digest for each part of what the hosts of a fleet must agree on, so that a refusal can name the part. */
export type Terms = Record<string, string>;

/** Where things are may differ from host to host, and so may what only `measure` acts on. */
const FREE = /^(description|labels|repeat|readers|ready|load\.dir|kafka\.(brokers|properties))$/;

export function termsOf(plan: Plan, version: string): Terms {
  const { load, kafka, ...rest } = plan.scenario;
  const within = (section: string, keys: unknown): [string, unknown][] =>
    Object.entries(keys ?? {}).map(([key, value]) => [`${section}.${key}`, value]);
  const parts = [
    ...Object.entries(rest),
    ...within("load", load),
    ...within("kafka", kafka),
    // These hold what the scenario's other files said.
    ["load", plan.workload],
    ["pipeline.config", plan.pipeline.flatMap(({ configs }) => configs.map(({ text }) => text.trim().split(/\s+/)))],
    ["kafka", plan.kafka.kind],
  ] satisfies [string, unknown][];
  const digests = parts
    .filter(([name, value]) => value !== undefined && !FREE.test(name))
    .map(([name, value]) => [name, createHash("sha256").update(JSON.stringify(value, sorted)).digest("base64")]);
  return { version, ...Object.fromEntries(digests) };
}

/** Why a generator with `theirs` cannot take part, if it cannot. */
export function mismatch(ours: Terms, theirs: Terms): string | undefined {
  if (ours.version !== theirs.version) {
    return `It runs Tailmark ${theirs.version}, and measure runs ${ours.version}. Install one version on every host.`;
  }
  const names = Object.keys({ ...ours, ...theirs }).filter((name) => ours[name] !== theirs[name]);
  const finest = names.filter((name) => !names.some((other) => other.startsWith(`${name}.`)));
  if (finest.length === 0) return undefined;
  const parts = finest.slice(0, 10).join(", ");
  return `Its scenario differs from that of measure in ${parts}. Give every host the same files and --set flags.`;
}

/** The order in which keys were typed means nothing. */
function sorted(_: string, value: unknown): unknown {
  const isMap = typeof value === "object" && value !== null && !Array.isArray(value);
  return isMap ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

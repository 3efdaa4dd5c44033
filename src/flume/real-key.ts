import { distance } from "fastest-levenshtein";
import { GIVES_WAY_TO, MEANT } from "./keys.js";
import { entryFor, type Vocabulary } from "./vocabulary.js";

/** The parts that people most often leave out, or add. */
const PREFIX = /^((kafka|producer|consumer|hdfs|sink|processor)\.)+/i;

const stemOf = (key: string): string => key.replace(PREFIX, "");
const lettersOf = (key: string): string => key.toLowerCase().replace(/[^a-z\d]/g, "");
const stemLetters = (key: string): string => lettersOf(stemOf(key));

/** The name that was most likely meant by a misspelt one. */
export function nearestTo(
  written: string,
  names: string[],
  spell: (name: string) => string = lettersOf,
): string | undefined {
  const letters = spell(written);
  const [best] = names
    .map((name) => ({ name, slips: distance(letters, spell(name)) }))
    .sort((a, b) => a.slips - b.slips);
  return best && best.slips <= Math.min(2, letters.length / 4) ? best.name : undefined;
}

/** The key that does what an unknown one was meant to do. `type` is such as `sinks.kafka`. */
export function realKey(key: string, type: string, vocabulary: Vocabulary): string | undefined {
  const stem = stemOf(key);
  const usable = [...vocabulary].filter(([, why]) => !why).map(([entry]) => entry);
  const whole = usable.filter((entry) => !entry.endsWith("*"));
  const found =
    new Map(Object.entries(MEANT[type] ?? {})).get(stem) ??
    whole.find((entry) => stemOf(entry) === stem) ??
    underWildcard(key, usable) ??
    nearestTo(key, whole, stemLetters);
  const successor = found && !found.includes(".") ? GIVES_WAY_TO[type]?.[found] : undefined;
  return successor && entryFor(vocabulary, successor) ? successor : found;
}

/** `fileGroups.f1` is meant for `filegroups.*`, and `kafka.sasl.mechanism` for `kafka.producer.sasl.*`. */
function underWildcard(key: string, entries: string[]): string | undefined {
  const [first = "", ...rest] = stemOf(key).split(".");
  const heads = entries.filter((entry) => /^[^.]+\.\*$/.test(stemOf(entry))).map((entry) => entry.slice(0, -2));
  const head = rest.length > 0 ? nearestTo(first, heads, stemLetters) : undefined;
  return head && [head, ...rest].join(".");
}

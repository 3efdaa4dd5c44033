import { basename, isAbsolute, relative } from "node:path";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { formatCount } from "../record/units.js";
import { findScenario } from "./bundled.js";
import { loadPlan } from "./compile.js";
import type { Plan } from "./plan.js";
import { scenarioSchema } from "./schema.js";
import { Source } from "./source.js";

const MOST_VARIANTS = 500;

export interface Variant {
  name: string;
  /** Each is `path.to.key=value`. */
  settings: string[];
  plan: Plan;
}

export interface Variation {
  /** For every variant. */
  set: readonly string[];
  /** Each is `path.to.key=a,b`, and one axis of the grid. */
  vary: readonly string[];
  /** Which of the scenario's named variants to take, in this order. */
  only?: readonly string[];
}

/** One place on one axis. */
interface Choice {
  name: string;
  settings: string[];
}

/** Every scenario, times each of its named variants, times the grid. All are compiled before any is run. */
export function loadVariants(scenarios: readonly string[], { set, vary, only }: Variation): Variant[] {
  const grid = gridOf(vary);
  const variants = scenarios.flatMap((scenario) => {
    const source = new Source(findScenario(scenario));
    for (const assignment of set) source.override(assignment);
    const named = namedIn(source, only);
    const count = grid.reduce((product, { length }) => product * length, named.length * scenarios.length);
    if (count > MOST_VARIANTS) {
      throw new Failure(
        "usage",
        `That makes ${formatCount(count)} variants, and a sweep takes at most ${MOST_VARIANTS}. Vary fewer keys at a time.`,
      );
    }
    const file = { name: scenarios.length > 1 ? relative(".", scenario) : "", settings: [] };
    const variants = named.flatMap((choice) =>
      grid.reduce(crossed, crossed([file], [choice])).flatMap(({ name, settings }) => {
        try {
          return { name, settings, plan: loadPlan(scenario, [...set, ...settings]) };
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          const message = inOwnWords(error.message, vary, choice);
          if (!choice.name || message.startsWith("--")) throw new Failure("usage", message);
          source.report(["variants", choice.name], `In the variant "${choice.name}": ${message}`, "key");
          return [];
        }
      }),
    );
    source.throwProblems();
    return variants;
  });
  if (variants.length < 2) {
    throw new Failure(
      "usage",
      "A sweep needs at least two variants. Pass --vary KEY=A,B, name two scenarios, or list variants in the scenario.",
    );
  }
  return variants;
}

function crossed(choices: Choice[], axis: Choice[]): Choice[] {
  return choices.flatMap((choice) =>
    axis.map(({ name, settings }) => ({
      name: `${choice.name} ${name}`.trim(),
      settings: [...choice.settings, ...settings],
    })),
  );
}

function keyOf(assignment: string): string {
  return assignment.split("=")[0]!.trim();
}

/** The compiler blames `--set` for every override, wherever it came from. */
function inOwnWords(message: string, vary: readonly string[], { settings }: Choice): string {
  return message.replace(/^--set (\S+) {2}/gm, (whole, key: string) => {
    const isAmong = (assignments: readonly string[]): boolean =>
      assignments.some((each) => keyOf(each).toLowerCase() === key.toLowerCase());
    return isAmong(vary) ? `--vary ${key}  ` : isAmong(settings) ? `${key}  ` : whole;
  });
}

function namedIn(source: Source, only: readonly string[] | undefined): Choice[] {
  const { variants = {} } = source.parse(scenarioSchema);
  // An object puts names such as 25 and 17 in numerical order, and the first variant is the base.
  const written = source.keysAt(["variants"]).filter((name) => Object.hasOwn(variants, name));
  const names = [...new Set([...written, ...Object.keys(variants)])];
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Failure("usage", `--only: the scenario has no variant "${unknown}". ${suggest(unknown, names)}`.trim());
  }
  if (names.length === 0) return [{ name: "", settings: [] }];
  return (only ?? names).map((name) => ({ name, settings: assignmentsOf(variants[name]!) }));
}

/** A map changes only the keys that it has. A list takes the place of the scenario's. */
function assignmentsOf(tree: object, prefix = ""): string[] {
  return Object.entries(tree).flatMap(([key, value]) => {
    if (Array.isArray(value)) return `${prefix}${key}=${JSON.stringify(value)}`;
    return typeof value === "object" && value
      ? assignmentsOf(value, `${prefix}${key}.`)
      : `${prefix}${key}=${value ?? ""}`;
  });
}

function gridOf(vary: readonly string[]): Choice[][] {
  const keys = vary.map(keyOf);
  const shortKeys = keys.map((key) => key.replace(/^.*\./, ""));
  return vary.map((text, index) => {
    const [key, short] = [keys[index]!, shortKeys[index]!];
    const refusal = (message: string): Failure => new Failure("usage", `--vary ${key}  ${message}`);
    if (!key || !text.includes("=")) throw refusal("Write it as path.to.key=a,b.");
    if (keys.findIndex((each) => each.toLowerCase() === key.toLowerCase()) < index) {
      throw refusal("It is varied twice. List all its values in one --vary.");
    }
    const values = splitValues(text.slice(text.indexOf("=") + 1));
    if (values.includes("")) throw refusal("A value is empty. Is a variable unset?");
    if (values.some((value) => /^0\d\d$/.test(value))) throw refusal("Commas part the values, so write 1,000 as 1000.");
    const shown = shortKeys.indexOf(short) === shortKeys.lastIndexOf(short) ? short : key;
    // Whole paths would crowd every table out.
    const ends = values.map((value) => (isAbsolute(value) ? basename(value) : value));
    const names = new Set(ends).size === values.length ? ends : values;
    return values.map((value, at) => ({ name: `${shown}=${names[at]}`, settings: [`${key}=${value}`] }));
  });
}

/** At each comma that is outside brackets and has no backslash before it. */
function splitValues(text: string): string[] {
  const values = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/\\,|./gs)) {
    depth += Number("[{".includes(token)) - Number("]}".includes(token));
    if (token === "," && depth <= 0) values.push("");
    else values[values.length - 1] += token === "\\," ? "," : token;
  }
  return values.map((value) => value.trim());
}

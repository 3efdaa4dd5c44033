/**
 * The kinds of value that a scenario holds. YAML is read with every scalar as text, so that `version: 1.10` stays
 * "1.10", and each field parses its own.
 */
import * as z from "zod";
import { messageOf } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { formatCount, formatDuration } from "../record/units.js";
import { parseBoolean, parseBytes, parseDurationMs, parseNumber } from "./quantities.js";

type Field<T> = z.ZodType<T, string>;

function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) => {
      if (input === undefined) return "is missing.";
      // YAML reads a bare {{name}} as a map within a map.
      const isTemplate = typeof input === "object" && Object.keys(input ?? {})[0]?.startsWith("{");
      return isTemplate ? 'starts with {{, so it needs quotes: "{{name}}".' : `must be ${what}.`;
    },
  };
}

export const anyText: z.ZodString = z
  .string(expecting("a single value"))
  .meta({ type: ["string", "number", "boolean"] });

export function parsed<T>(parse: (text: string) => T): Field<T> {
  return anyText.transform((input, context) => {
    try {
      if (input.trim() === "") throw new Error("has no value.");
      return parse(input);
    } catch (error) {
      context.issues.push({ code: "custom", message: messageOf(error), input });
      return z.NEVER;
    }
  });
}

export const text: Field<string> = parsed((input) => input);
export const flag: Field<boolean> = parsed(parseBoolean).meta({ examples: [true, false] });

function within(value: number, least: number, most: number, format: (value: number) => string): number {
  if (value < least || value > most) throw new Error(`must be from ${format(least)} to ${format(most)}.`);
  return value;
}

export function number(least: number, most: number): Field<number> {
  return parsed((input) =>
    within(parseNumber(input), least, most, (limit) => (limit < 1 ? `${limit}` : formatCount(limit))),
  );
}

function whole(parse: (text: string) => number, least: number, most: number): Field<number> {
  return parsed((input) => {
    const value = within(parse(input), least, most, formatCount);
    if (!Number.isInteger(value)) throw new Error("must be a whole number.");
    return value;
  });
}

export function integer(least: number, most: number): Field<number> {
  return whole(parseNumber, least, most);
}

export function bytes(least: number, most: number): Field<number> {
  return whole(parseBytes, least, most);
}

/** Checked, but kept as text, so that a resolved scenario is a scenario still. */
export function duration(leastMs: number, mostMs: number): Field<string> {
  return parsed((input) => {
    within(parseDurationMs(input), leastMs, mostMs, formatDuration);
    return input.toLowerCase();
  });
}

export function matching(pattern: RegExp, advice: string): Field<string> {
  return parsed((input) => {
    if (!pattern.test(input)) throw new Error(`"${input}" ${advice}`);
    return input;
  });
}

export function choice<const T extends string>(...choices: T[]): Field<T> {
  return parsed((input) => {
    const chosen = choices.find((each) => each.toLowerCase() === input.toLowerCase());
    if (!chosen) throw new Error(`"${input}" is not known. ${suggest(input, choices)}`);
    return chosen;
  }).meta({ enum: choices });
}

export function list<T extends z.ZodType>(item: T): z.ZodArray<T> {
  return z.array(item, expecting("a list, such as [a, b]"));
}

export function map<T extends z.ZodType>(value: T): z.ZodType<Record<string, z.output<T>>> {
  return z.preprocess(orEmpty, z.record(z.string(), value, expecting("a map of names to values")));
}

/** The two forms of each `either`, which zod cannot see. */
export const FORMS = new WeakMap<z.core.$ZodType, z.ZodType[]>();

/** The form that the input has decides which schema reads it, so that errors are those of that form alone. */
export function either<A extends z.ZodType, B extends z.ZodType>(
  isFirst: (input: unknown) => boolean,
  first: A,
  second: B,
): z.ZodType<z.output<A> | z.output<B>> {
  const anyForm = z.unknown();
  FORMS.set(anyForm, [first, second]);
  return anyForm.transform((input, context) => {
    const result = (isFirst(input) ? first : second).safeParse(input);
    if (result.success) return result.data;
    context.issues.push(...result.error.issues.map((issue) => ({ ...issue, input }) as z.core.$ZodRawIssue));
    return z.NEVER;
  });
}

export function oneOrMany<T extends z.ZodType>(item: T): z.ZodType<z.output<T> | z.output<T>[]> {
  return either(Array.isArray, list(item), item);
}

export function asList<T>(value: T | T[] | undefined): T[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

/** A key with nothing after it, as when every line below has been commented out. */
function orEmpty(input: unknown): unknown {
  return input === "" || input === null ? {} : input;
}

/** A map with known keys, in any letter case. Any other key is an error that offers the nearest. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape);
  return z.preprocess(
    (given, context) => {
      const input = orEmpty(given);
      if (typeof input !== "object" || input === null || Array.isArray(input)) return input;
      const known: Record<string, unknown> = {};
      for (const [typed, value] of Object.entries(input)) {
        const key = keys.find((each) => each.toLowerCase() === typed.toLowerCase());
        if (key && !(key in known)) {
          known[key] = value;
          continue;
        }
        const advice = /^\d{3}$/.test(typed) ? "Write numbers without commas." : suggest(typed, keys);
        const message = key ? `"${key}" is given twice.` : `Unknown key "${typed}". ${advice}`;
        // Of the codes, only this one lets the known keys be checked too.
        context.issues.push({
          code: "unrecognized_keys",
          keys: [typed],
          path: [typed],
          message,
          input: {},
          continue: true,
        });
      }
      return known;
    },
    z.object(shape, expecting("a map of keys to values")),
  );
}

import { readFileSync } from "node:fs";
import * as z from "zod";
import { codeOf, Failure, messageOf } from "../failure/failure.js";

/** What git and editors do to a file, and how to undo it. */
const MISHAPS: [sign: RegExp, cause: string][] = [
  [/^(<{7}|>{7})( |\r?$)/m, "it has merge-conflict markers. Keep one side with git checkout --ours or --theirs"],
  [/^version https:\/\/git-lfs/, "it is a Git LFS pointer. Run git lfs pull"],
  [/^\uFFFD*(\0[^\0]|[^\0]\0)/, "it was saved as UTF-16. Save it as UTF-8"],
  [/^[\s\0]*$/, "it is empty. Restore it from git or a copy"],
];

function unreadable(path: string, cause: string): Failure {
  return new Failure("usage", `Cannot read ${path}: ${cause}.`);
}

export function readStoredText(path: string): string {
  try {
    const text = readFileSync(path, "utf8");
    return text.startsWith("\uFEFF") ? text.slice(1) : text;
  } catch (error) {
    throw unreadable(path, codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error));
  }
}

/** Checks the shape and returns the data untouched, so that fields which a later release added are kept. */
export function parseStored<T>(path: string, text: string, schema: z.ZodType, newestFormat?: number): T {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    const mishap = MISHAPS.find(([sign]) => sign.test(text))?.[1];
    throw unreadable(
      path,
      mishap ?? `it is corrupt (${messageOf(error).replace(/\s+/g, " ")}). Restore it from git or a copy`,
    );
  }
  const format = (data as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof format === "number" && format > (newestFormat ?? format)) {
    throw unreadable(
      path,
      `it has the newer format ${format}, and this release reads up to ${newestFormat}. Upgrade Tailmark`,
    );
  }
  if (z.validate(schema, data)) return data as T;
  const [issue] = schema.safeParse(data).error!.issues;
  const where = issue!.path.join(".") || "the top";
  throw unreadable(path, `it is corrupt (at ${where}: ${issue!.message}). Restore it from git or a copy`);
}

export function readStored<T>(path: string, schema: z.ZodType, newestFormat?: number): T {
  return parseStored(path, readStoredText(path), schema, newestFormat);
}

/** For listings: one unreadable file is named, and does not hide the others. */
export function orSkip<T>(read: () => T, skip: (message: string) => void): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    skip(error.message);
    return undefined;
  }
}

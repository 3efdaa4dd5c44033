import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { codeOf, messageOf } from "../failure/failure.js";
import { formatBytes } from "../record/units.js";

const MOST_BYTES = 1_000_000;

/** A file that a user wrote, however their editor saved it. */
export function readTextFile(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MOST_BYTES) throw new Error(`it is over the limit of ${formatBytes(MOST_BYTES)}`);
    return legacyHookDecode(readFileSync(path), "utf-8").replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error)}.`);
  }
}

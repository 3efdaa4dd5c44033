import { parse } from "node:path";
import { matching } from "./fields.js";

export const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u;

/** Composed, since macOS may store an accent apart from its letter. It can be empty. */
export function nameOfFile(path: string): string {
  return parse(path)
    .name.normalize()
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-")
    .replace(/^[._-]+/, "");
}

export const name = matching(
  NAME,
  "names a folder, so it can hold only letters, digits, dots, dashes and underscores.",
);
export const version = matching(/^\d[\w.-]*$/, "is not a version. Write it as 1.11.0.");
export const COORDINATE: RegExp = /^([\w.-]+):([\w.-]+):([\w.-]+)$/;
export const coordinate = matching(COORDINATE, "is not a Maven coordinate. Write group:artifact:version.");
export const topic = matching(
  /^[\w.-]{1,249}$/,
  "is not a topic's name: those hold only letters, digits, dots, - and _.",
);

import { existsSync, readFileSync } from "node:fs";

export const PROC = "/proc";

export function hasProc(root: string): boolean {
  return existsSync(`${root}/self/stat`);
}

export function requireProc(root: string): void {
  if (!hasProc(root)) throw new Error("it needs Linux's /proc");
}

/** Empty for a process that has gone, or is not ours to read. */
export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

/** The number after `name` in a file of `name: 12` or `name 12` lines. NaN when there is none. */
export function fieldOf(text: string, name: string): number {
  return Number(new RegExp(`^${name}:?\\s+(\\d+)`, "m").exec(text)?.[1]);
}

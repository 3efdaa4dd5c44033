import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Startup } from "#dist/stack/jars.js";

export const startup: Startup = { signal: new AbortController().signal, note: () => {} };

/** Runs a program to its end. Its CPU time is the whole process's, start-up included. */
export async function timed(...command: string[]): Promise<{ cpuSeconds: number; stdout: string }> {
  const script = 'LC_NUMERIC=C TIMEFORMAT="%U %S"; time "$@"';
  const { stdout, stderr } = await promisify(execFile)("bash", ["-c", script, "bash", ...command]);
  const [user, system] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  return { cpuSeconds: user! + system!, stdout };
}

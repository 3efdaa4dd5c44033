import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { RunRecord } from "#dist/record/run-record.js";
import { createScratch } from "#dist/stack/scratch.js";
import type { Usage } from "./report-usage.js";

export const CLI: string = fileURLToPath(import.meta.resolve("#dist/cli/main.js"));
/** Node's flags for a process that leaves its usage in the file that BENCH_USAGE names. */
export const WITH_USAGE: string[] = ["--import", import.meta.resolve("./report-usage.js")];

export interface CliRun {
  record: RunRecord;
  peakBytes: number;
  cpuSeconds: number;
  /** From the command's start to the schedule's. */
  startSeconds: number;
  /** The share of a core that the harness took in one phase. */
  coresIn(phase: string): number;
}

/** `tailmark run`, as a user calls it, of a bundled scenario or of one given as data. `hook` is loaded into it. */
export async function runCli(
  scenario: string | object,
  hook?: { module: string; env: Record<string, string> },
): Promise<CliRun> {
  await using scratch = createScratch();
  const [file, usageFile] = [join(scratch.dir, "bench.yaml"), join(scratch.dir, "usage.json")];
  writeFileSync(file, JSON.stringify(scenario));
  const args = ["run", typeof scenario === "string" ? scenario : file, "--json", "--results", scratch.dir];
  const beganMs = Date.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [...WITH_USAGE, ...(hook ? ["--import", hook.module] : []), CLI, ...args],
    {
      env: { ...process.env, ...hook?.env, BENCH_USAGE: usageFile },
      encoding: "utf8",
      maxBuffer: 1e8,
    },
  );
  if (!stdout) throw new Error(stderr);
  const record: RunRecord = JSON.parse(stdout);
  const usage: Usage = JSON.parse(readFileSync(usageFile, "utf8"));
  return {
    record,
    peakBytes: usage.peakBytes,
    cpuSeconds: usage.cpu.at(-1)!.seconds,
    startSeconds: (Date.parse(record.repeats[0]!.startedAt) - beganMs) / 1000,
    coresIn: (name) => coresIn(name, record, usage),
  };
}

export function coresIn(name: string, { setup, repeats }: RunRecord, { cpu }: Usage): number {
  const { phases } = setup.workload;
  const index = phases.findIndex((phase) => phase.name === name);
  const startMs = Date.parse(repeats[0]!.startedAt);
  const fromMs = phases.slice(0, index).reduce((atMs, { durationMs }) => atMs + durationMs, startMs);
  const inside = cpu.filter(({ atMs }) => atMs >= fromMs && atMs <= fromMs + phases[index]!.durationMs);
  const [first, last] = [inside[0], inside.at(-1)];
  return first && last ? (last.seconds - first.seconds) / ((last.atMs - first.atMs) / 1000) : Number.NaN;
}

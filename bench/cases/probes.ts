import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { mean, pooledSpread } from "#dist/analysis/statistics.js";
import { ProcessTree } from "#dist/probes/process-tree.js";
import type { RunRecord } from "#dist/record/run-record.js";
import { formatMs, formatPercent } from "#dist/record/units.js";
import { createScratch } from "#dist/stack/scratch.js";
import { CLI, runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";

const SETTLE_MS = 12_000;
const QUIET_MS = 30_000;
const REPEATS = 5;

/** Flume and a broker of ours, with the default probes and with none. */
export default async function probes(): Promise<Row[]> {
  return [await cost(), await disturbance()];
}

/** Probes cost the same at any rate. At a low one, the JVMs' own compiling does not drown them. */
export async function cost(): Promise<Row> {
  const [on, off] = [await coresWhenQuiet(true), await coresWhenQuiet(false)];
  return {
    what: "CPU of harness, Flume and broker together",
    measured: `${formatPercent(on - off)} of a core more: ${formatPercent(on)} with probes, ${formatPercent(off)} without`,
    target: { text: "under 3%", isMet: on - off < 0.03 },
  };
}

export async function disturbance(): Promise<Row> {
  const phases = [
    { name: "warm-up", rate: 2000, duration: "3s", warmup: true },
    { name: "steady", rate: 2000, duration: "4s" },
  ];
  const p99sOf = async (probes: boolean): Promise<number[]> => {
    const { record } = await runCli({ load: { phases }, pipeline: { use: "flume" }, probes, repeat: REPEATS });
    return record.repeats.map(({ total }) => total.latencyMs.p99!);
  };
  const [on, off] = [await p99sOf(true), await p99sOf(false)];
  const { sd } = pooledSpread([on, off]);
  return {
    what: `P99 at 2,000 lines/s, ${REPEATS} repeats`,
    measured: `${formatMs(mean(on))} ms with probes, ${formatMs(mean(off))} ms without`,
    target: { text: `within the spread, ${formatMs(sd)} ms`, isMet: Math.abs(mean(on) - mean(off)) < sd },
  };
}

/** Of all that `tailmark run` is and starts, as seen from outside. */
async function coresWhenQuiet(probes: boolean): Promise<number> {
  await using scratch = createScratch();
  const file = join(scratch.dir, "bench.yaml");
  const phases = [{ name: "quiet", rate: 1, duration: `${SETTLE_MS + QUIET_MS}ms` }];
  writeFileSync(file, JSON.stringify({ load: { phases }, pipeline: { use: "flume" }, probes }));
  const child = spawn(process.execPath, [CLI, "run", file, "--json", "--results", scratch.dir]);
  const tree = new ProcessTree(child.pid!);
  const samples: { atMs: number; seconds: number }[] = [];
  const timer = setInterval(() => samples.push({ atMs: Date.now(), seconds: tree.usage().cpuSeconds }), 500);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  clearInterval(timer);
  if (!stdout) throw new Error(stderr);
  const fromMs = Date.parse((JSON.parse(stdout) as RunRecord).repeats[0]!.startedAt) + SETTLE_MS;
  const inside = samples.filter(({ atMs }) => atMs >= fromMs && atMs <= fromMs + QUIET_MS);
  const [first, last] = [inside[0]!, inside.at(-1)!];
  return (1000 * (last.seconds - first.seconds)) / (last.atMs - first.atMs);
}

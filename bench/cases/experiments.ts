import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Sweep } from "#dist/analysis/sweep.js";
import type { Capacity } from "#dist/record/capacity.js";
import type { RunRecord } from "#dist/record/run-record.js";
import { formatCount, formatPercent } from "#dist/record/units.js";
import { createScratch } from "#dist/stack/scratch.js";
import { CLI } from "../support/cli.js";
import type { Row } from "../support/row.js";
import { untilClear } from "../support/simulated-experiments.js";

const LIMIT = 7300;
const SHIPPER = fileURLToPath(new URL("../../../test/support/limited-shipper.mjs", import.meta.url));

/** Capacity against a known limit, a sweep of identical Flume agents, and the false alarms of repeating until clear. */
export default async function experiments(): Promise<Row[]> {
  await using scratch = createScratch();
  const tailmark = <T>(...args: string[]): T => {
    const command = [CLI, ...args, "--json", "--results", scratch.dir];
    const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8", maxBuffer: 1e8 });
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  };
  const file = join(scratch.dir, "limited.yaml");
  const command = [process.execPath, SHIPPER, "{{logDir}}", "{{brokers}}", "{{topic}}", `${LIMIT}`];
  const load = { phases: [{ rate: 1000, duration: "1s" }] };
  writeFileSync(file, JSON.stringify({ load, pipeline: { command }, thresholds: "p99 < 500ms" }));
  const { linesPerSecond, trials } = tailmark<Capacity>("capacity", file, "--warm-up", "1s", "--trial", "5s");
  const share = (linesPerSecond ?? 0) / LIMIT;

  const { winner, variants } = tailmark<Sweep>("sweep", "flume-gate", "--vary", "labels.twin=a,b,c", "--repeat", "3");
  const runs = tailmark<RunRecord[]>("report", ...variants.flatMap(({ runs, leftOut }) => [...runs, ...leftOut]));
  const startsMs = runs.map(({ repeats }) => Date.parse(repeats[0]!.startedAt)).sort((a, b) => a - b);
  const loadMs = runs[0]!.setup.workload.phases.reduce((total, { durationMs }) => total + durationMs, 0);
  const gapMs = Math.max(...startsMs.slice(1).map((atMs, index) => atMs - startsMs[index]! - loadMs));

  const equal = { trials: 1000, spread: 0.3, factor: 1, mostRounds: 27 };
  const [spent, naive] = [untilClear(equal), untilClear({ ...equal, shareAt: () => 1 })].map(
    ({ regression, improvement }) => regression + improvement,
  );
  return [
    {
      what: `capacity of a shipper limited to ${formatCount(LIMIT)} lines/s`,
      measured: `${formatPercent(share)} of it, in ${trials.length} trials`,
      target: { text: "95% to 100%, in at most 10", isMet: share >= 0.95 && share <= 1 && trials.length <= 10 },
    },
    {
      what: "longest time between two loads on Flume",
      measured: `${(gapMs / 1000).toFixed(1)} s`,
      target: { text: "under 4 s", isMet: gapMs < 4000 },
    },
    { what: "winner of three identical agents", measured: winner ?? "none", target: { text: "none", isMet: !winner } },
    {
      what: "false alarms when repeating until clear",
      measured: `${formatPercent(spent!)}; ${formatPercent(naive!)} with the whole budget at every look`,
      target: { text: "under 5%", isMet: spent! < 0.05 },
    },
  ];
}

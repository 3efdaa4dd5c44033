import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { placesIn, readRun } from "#dist/ledger/runs.js";
import type { RunRecord } from "#dist/record/run-record.js";
import { formatPercent } from "#dist/record/units.js";
import { createScratch } from "#dist/stack/scratch.js";
import { CLI } from "../support/cli.js";
import { median, type Row } from "../support/row.js";
import { noiseOf, simulatedRun, storeRun, verdictShares } from "../support/simulated-runs.js";

const RESULTS = join(CLI, "../../../results");
const TRIALS = 2000;
const RUNS = 5000;
const TIMINGS = 5;

export default async function ledger(): Promise<Row[]> {
  const rows = [
    ...verdicts(["steady"]),
    ...verdicts(["low", "steady", "burst"]),
    caught(0.2, 0.05, ["low", "steady", "peak", "calm", "burst"], "burst"),
  ];
  const shape = (scenario: string): RunRecord => readRun(placesIn(RESULTS, scenario)[0]!.folder).record;
  const [small, large] = [shape("flume-gate"), shape("quickstart")];
  const shapes = {
    "2 phases, 1 repeat": { ...small, repeats: small.repeats.slice(0, 1) },
    "6 phases, 1 repeat": large,
    "2 phases, 5 repeats": small,
    "6 phases, 5 repeats": { ...large, repeats: Array(5).fill(large.repeats[0]) },
  };
  for (const [name, record] of Object.entries(shapes)) {
    await using scratch = createScratch();
    fill(scratch.dir, record);
    rows.push(
      timing(`history, 5,000 runs of ${name}`, 1, "history", record.scenario, "--results", scratch.dir),
      timing("compare, in that ledger", 0.3, "compare", "latest~1", "latest", "--results", scratch.dir),
    );
  }
  return [...rows, timing("--help", 0.1, "--help")];
}

function verdicts(phases: string[]): Row[] {
  const both = { repeats: 5, phases };
  return [
    ...[0.05, 0.1, 0.2].map((spread) => {
      const { regression, improvement } = verdictShares(TRIALS, spread, both);
      const alarms = regression + improvement;
      return {
        what: `false alarms either way at ${formatPercent(spread)} spread, ${phases.length} measured`,
        measured: formatPercent(alarms),
        target: { text: "at most 5%", isMet: alarms <= 0.05 },
      };
    }),
    caught(0.2, 0.05, phases),
    caught(0.5, 0.1, phases),
  ];
}

/** The error budget is shared by every phase, so a rise in `only` one is the hardest to catch. */
function caught(rise: number, spread: number, phases: string[], only?: string): Row {
  const p99Factor = (phase: string): number => (only === undefined || phase === only ? 1 + rise : 1);
  const { regression } = verdictShares(TRIALS, spread, { repeats: 5, phases }, { p99Factor });
  const where = only ? `in one phase of ${phases.length}` : `${phases.length} measured`;
  return {
    what: `P99 up ${formatPercent(rise)} at ${formatPercent(spread)} spread caught, ${where}`,
    measured: formatPercent(regression),
    target: { text: "at least 90%", isMet: regression >= 0.9 },
  };
}

/** Copies of a real record, with noisy latencies that change level every 500 runs. */
function fill(resultsDir: string, record: RunRecord): void {
  const noise = noiseOf(0.1, 1);
  for (let hour = 0; hour < RUNS; hour++) {
    const { id, startedAt, total } = simulatedRun({ hour, noise, level: hour % 1000 < 500 ? 10 : 20 });
    storeRun(resultsDir, { ...record, id, startedAt, total, labels: { build: String(hour) } });
  }
}

function timing(what: string, limitSeconds: number, ...args: string[]): Row {
  const times = Array.from({ length: TIMINGS }, () => {
    const beganMs = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
    if (!stdout) throw new Error(stderr);
    return (performance.now() - beganMs) / 1000;
  });
  const seconds = median(times);
  return {
    what,
    measured: `${seconds.toFixed(2)} s`,
    target: { text: `under ${limitSeconds} s`, isMet: seconds < limitSeconds },
  };
}

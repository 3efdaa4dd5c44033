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
  const rows = [...verdicts(["steady"]), ...verdicts(["low", "steady", "burst"]), onePhaseOfFive()];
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
  const row = (what: string, share: number, text: string, isMet: boolean): Row => ({
    what: `${what}, ${phases.length} measured`,
    measured: formatPercent(share),
    target: { text, isMet },
  });
  return [
    ...[0.05, 0.1, 0.2].map((spread) => {
      const { regression, improvement } = verdictShares(TRIALS, spread, both);
      const alarms = regression + improvement;
      return row(`false alarms either way at ${formatPercent(spread)} spread`, alarms, "at most 5%", alarms <= 0.05);
    }),
    ...[
      { rise: 0.2, spread: 0.05 },
      { rise: 0.5, spread: 0.1 },
    ].map(({ rise, spread }) => {
      const { regression } = verdictShares(TRIALS, spread, both, { p99Factor: () => 1 + rise });
      const what = `P99 up ${formatPercent(rise)} at ${formatPercent(spread)} spread caught`;
      return row(what, regression, "at least 90%", regression >= 0.9);
    }),
  ];
}

/** The error budget is shared by every phase, so a rise in one alone is the hardest to catch. */
function onePhaseOfFive(): Row {
  const both = { repeats: 5, phases: ["low", "steady", "peak", "calm", "burst"] };
  const { regression } = verdictShares(TRIALS, 0.05, both, { p99Factor: (phase) => (phase === "burst" ? 1.2 : 1) });
  return {
    what: "P99 up 20% at 5% spread caught, in one phase of 5",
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

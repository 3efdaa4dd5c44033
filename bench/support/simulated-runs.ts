import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomLcg, randomLogNormal } from "d3-random";
import type { ChangeVerdict } from "#dist/analysis/change.js";
import { compare } from "#dist/analysis/comparison.js";
import { DEFAULT_RULES } from "#dist/analysis/rules.js";
import type { LatencyMs, LoadFigures, RunRecord } from "#dist/record/run-record.js";
import type { Setup } from "#dist/record/setup.js";

/** Run records with known figures, for the ledger's benchmark and its tests. */
export interface Simulation {
  /** Its place in time, in hours. It also makes the id. */
  hour?: number;
  repeats?: number;
  phases?: string[];
  /** The P50 in ms. P95 is twice that, and P99 three times. */
  level?: number;
  /** Multiplies P99 in one phase. */
  p99Factor?: (phase: string) => number;
  /** Multiplies each latency of each repeat, independently. */
  noise?: () => number;
  lost?: (phase: string, repeat: number) => number;
  config?: string;
  /** CPU seconds for a million lines. Null, as by default, for a run from before there were probes. */
  cpu?: number | null;
  cpuNoise?: () => number;
}

const LINES = 10_000;

/** Factors around 1, whose logarithms have the standard deviation `spread`. */
export function noiseOf(spread: number, seed: number): () => number {
  return randomLogNormal.source(randomLcg(seed))(0, spread);
}

export function simulatedRun(simulation: Simulation = {}): RunRecord {
  const { hour = 0, repeats = 1, phases = ["steady"], level = 100, config = "linger.ms = 0\n" } = simulation;
  const { noise = () => 1, p99Factor = () => 1, lost = () => 0, cpu = null, cpuNoise = noise } = simulation;
  const startedAt = new Date(Date.UTC(2027, 0, 1, hour)).toISOString();
  const measured = Array.from({ length: repeats }, (_, repeat) => {
    const figures = (phase: string, missing: number): LoadFigures => ({
      ...figuresOf(latencyOf(level, noise, p99Factor(phase)), missing),
      ...(cpu !== null && { probes: { cpuPerMillion: cpu * cpuNoise() } }),
    });
    const each = ["warm-up", ...phases].map((name, index) => ({
      name,
      warmup: index === 0,
      ...figures(name, lost(name, repeat)),
    }));
    const { name, warmup, ...lone } = each[1]!;
    const missing = phases.reduce((total, phase) => total + lost(phase, repeat), 0);
    return { total: phases.length === 1 ? lone : figures("total", missing), phases: each };
  });
  return {
    formatVersion: 1,
    id: `${startedAt.replace(/[-:]/g, "").replace("T", "-").slice(0, 15)}-${(0xa00000 + hour).toString(16)}`,
    scenario: "checkout",
    startedAt,
    finishedAt: startedAt,
    partial: false,
    verdict: "pass",
    reasons: [],
    thresholds: [],
    labels: {},
    ...measured[0]!,
    streams: [],
    repeats: measured.map((figures) => ({
      startedAt,
      ending: { kind: "drained" },
      ...figures,
      lostRanges: [],
      lostRangeCount: 0,
      foreignRecords: 0,
      unreadOffsets: 0,
      unfilteredLines: 0,
    })),
    findings: [],
    setup: setupOf(phases, config),
  };
}

/** The share of seeded comparisons that end in each verdict. */
export function verdictShares(
  trials: number,
  spread: number,
  both: Simulation,
  change: Simulation = {},
): Record<ChangeVerdict, number> {
  const noise = noiseOf(spread, 20270104);
  const counts = { regression: 0, improvement: 0, "no-change": 0, inconclusive: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const base = { name: "base", runs: [simulatedRun({ cpu: 100, ...both, noise })] };
    const candidate = { name: "candidate", runs: [simulatedRun({ cpu: 100, ...both, ...change, noise, hour: 1 })] };
    counts[compare(base, [candidate], DEFAULT_RULES).verdict]++;
  }
  return Object.fromEntries(
    Object.entries(counts).map(([verdict, count]) => [verdict, count / trials]),
  ) as typeof counts;
}

export function storeRun(resultsDir: string, record: RunRecord): string {
  const folder = join(resultsDir, record.scenario, record.id);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "run.json"), `${JSON.stringify(record, null, 2)}\n`);
  return folder;
}

function latencyOf(level: number, noise: () => number, p99Factor = 1): LatencyMs {
  const at = (multiple: number): number => Math.round(1000 * level * multiple * noise()) / 1000;
  return { p50: at(1), p95: at(2), p99: at(3 * p99Factor), p999: at(8), max: at(10), mean: at(1.2), min: at(0.5) };
}

function figuresOf(latencyMs: LatencyMs, lost: number): LoadFigures {
  const lag = latencyOf(0.1, () => 1);
  return {
    ...{ written: LINES, delivered: LINES - lost, lost, pending: 0, duplicates: 0, reordered: 0, damaged: 0 },
    ...{ negative: 0, filtered: 0, linesPerSecond: 2000, expectedPerSecond: 2000, latencyMs },
    harness: { targetPerSecond: 2000, achievedPerSecond: 2000, generatorLagMs: lag, readerLagMs: lag, delayedLines: 0 },
  };
}

function setupOf(phases: string[], config: string): Setup {
  const java = { version: "17.0.15", vendor: "Debian" };
  const phase = { fromRate: 2000, toRate: 2000, durationMs: 5000 };
  return {
    scenario: { name: "checkout" },
    workload: {
      ...{ into: "files", streams: 2, lineBytes: 256, seed: 1 },
      phases: ["warm-up", ...phases].map((name, index) => ({ name, ...phase, warmup: index === 0 })),
    },
    pipeline: [
      {
        ...{ name: "flume", version: "1.11.0", java, javaOptions: ["-Xmx1g"], command: ["{{java}}"], env: {} },
        configs: [{ name: "agent.conf", text: config }],
      },
    ],
    kafka: { started: true, version: "4.4.0", java, nodes: 1, partitions: 1, replicas: 1, config: {} },
    versions: { tailmark: "0.1.0", node: "20.20.2" },
    machine: {
      ...{ os: "linux", kernel: "6.1.0", arch: "x64", cpu: "Simulated CPU", cores: 2, memoryBytes: 8e9 },
      limits: { cores: null, memoryBytes: null },
    },
    git: null,
  };
}

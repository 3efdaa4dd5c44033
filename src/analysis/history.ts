import { isDeepStrictEqual } from "node:util";
import type { Metric } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import type { RunSummary } from "../record/run-summary.js";
import type { Machine, Workload } from "../record/setup.js";
import { type Candidate, compare } from "./comparison.js";
import { type Differences, differences, hardwareDifferences } from "./differences.js";
import { type Rules, sizeThatMatters } from "./rules.js";
import { findShifts } from "./shifts.js";
import { figuresIn, type Side } from "./sides.js";

/** The first run at a new level. */
export interface Shift {
  run: string;
  previousRun: string;
  levels: { metric: string; before: number; after: number }[];
  changed: Differences;
}

/** How far the newest runs are from a baseline, or without one from the oldest runs. */
export interface Drift extends Pick<Candidate, "runs" | "figures" | "changed"> {
  from: string;
}

/** Runs that can be compared with each other: fit ones, of one scenario, workload and kind of machine. */
export interface Trend {
  scenario: string;
  machine: Machine;
  workload: Workload;
  phase: string;
  runs: string[];
  series: { metric: string; values: number[] }[];
  shifts: Shift[];
  drifts: Drift[];
}

export interface History {
  /** Oldest first. */
  runs: RunSummary[];
  trends: Trend[];
  /** The ids of each baseline's runs, by its name. */
  baselines: Record<string, string[]>;
  /** What could not be read, and why. */
  skipped: string[];
}

export interface TrendQuery {
  metrics: Metric[];
  phase: string;
  rules: Rules;
  baselines: Side[];
  /** Only summaries are held for a whole ledger. The few runs that need more are read again. */
  recordOf(run: RunSummary): RunRecord;
}

/** Gathers runs into trends as they are read, in any order. */
export class Trends {
  private readonly groups: { first: RunRecord; runs: RunSummary[] }[] = [];

  add(record: RunRecord, run: RunSummary): void {
    const group = this.groups.findLast(({ first }) => isComparable(first, record));
    if (group) group.runs.push(run);
    else this.groups.push({ first: record, runs: [run] });
  }

  analyse(query: TrendQuery): Trend[] {
    return this.groups.flatMap(({ first, runs }) => trendOf(first, runs, query) ?? []);
  }
}

const RECENT_RUNS = 5;

function isComparable({ scenario, setup }: RunRecord, other: RunRecord): boolean {
  const { workload, machine } = other.setup;
  return (
    scenario === other.scenario &&
    isEqual(setup.workload, workload) &&
    (isEqual(setup.machine, machine) || hardwareDifferences(setup.machine, machine).length === 0)
  );
}

/** The usual case is settled by the text, at a fraction of the cost. */
function isEqual(a: object, b: object): boolean {
  return JSON.stringify(a) === JSON.stringify(b) || isDeepStrictEqual(a, b);
}

function trendOf(first: RunRecord, all: RunSummary[], query: TrendQuery): Trend | undefined {
  const { metrics, phase, rules } = query;
  const levelOf = (run: RunSummary, metric: Metric): number | null => {
    const figures = figuresIn(run, phase);
    // A run's counts add up its repeats, so more repeats would look like a shift.
    return figures ? (metric.unit === "lines" ? metric.of(figures)! / run.repeats : metric.of(figures)) : null;
  };
  const runs = all
    .filter((run) => metrics.every((metric) => levelOf(run, metric) !== null))
    .sort((a, b) => Number(a.startedAt > b.startedAt) - Number(a.startedAt < b.startedAt));
  if (runs.length === 0) return undefined;

  const levelsAt = new Map<number, Shift["levels"]>();
  const series = metrics.map((metric) => {
    const values = runs.map((run) => levelOf(run, metric)!);
    const matters = (before: number, after: number): boolean =>
      Math.abs(after - before) > sizeThatMatters(metric, before, rules.minEffect, rules);
    for (const { index, before, after } of findShifts(values, rules.falseAlarms / metrics.length, matters)) {
      levelsAt.getOrInsert(index, []).push({ metric: metric.name, before, after });
    }
    return { metric: metric.name, values };
  });
  const shifts = [...levelsAt]
    .sort(([a], [b]) => a - b)
    .map(([index, levels]): Shift => {
      const [previous, run] = [runs[index - 1]!, runs[index]!];
      const changed = differences(query.recordOf(previous), query.recordOf(run));
      return { run: run.id, previousRun: previous.id, levels, changed };
    });
  const { machine, workload } = first.setup;
  const drifts = driftsOf(first, runs, Math.max(0, ...levelsAt.keys()), query);
  return { scenario: first.scenario, machine, workload, phase, runs: runs.map(({ id }) => id), series, shifts, drifts };
}

/** Recent runs reach back only to the last shift, since a mix of two levels would look like noise. */
function driftsOf(first: RunRecord, runs: RunSummary[], lastShift: number, query: TrendQuery): Drift[] {
  const { metrics, phase, rules, recordOf } = query;
  const references = query.baselines.filter((side) => side.runs.every((run) => isComparable(first, run)));
  if (references.length === 0 && runs.length >= 2 * RECENT_RUNS) {
    references.push({ name: `the first ${RECENT_RUNS} runs`, runs: runs.slice(0, RECENT_RUNS).map(recordOf) });
  }
  const gate = metrics.map(({ name }) => name);
  return references.flatMap((reference) => {
    const recent = runs
      .slice(lastShift)
      .filter(({ id }) => !reference.runs.some((run) => run.id === id))
      .slice(-RECENT_RUNS);
    if (recent.length === 0) return [];
    const side = { name: "recent", runs: recent.map(recordOf) };
    const candidate = compare(reference, [side], { ...rules, gate, acceptHardware: true }).candidates[0]!;
    const figures = candidate.figures.filter((figure) => figure.phase === phase && gate.includes(figure.metric));
    return { from: reference.name, runs: candidate.runs, figures, changed: candidate.changed };
  });
}

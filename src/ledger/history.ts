import { type History, type TrendQuery, Trends } from "../analysis/history.js";
import { type Side, unfitness } from "../analysis/sides.js";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import type { Verdict } from "../record/run-record.js";
import { describePipeline, type RunSummary, summarise } from "../record/run-summary.js";
import { baselineNames, readBaseline, runsOf } from "./baselines.js";
import { type Ledger, select, sideOf } from "./references.js";
import { placesIn, readableRuns, readRun, scenariosIn } from "./runs.js";
import { orSkip } from "./stored-json.js";
import { SWEEP_LABELS } from "./sweeps.js";

/** A run must meet every condition that is given. */
export interface RunFilter {
  scenario?: string;
  /** A name alone asks only that the label is there. */
  labels?: [name: string, value?: string][];
  pipeline?: string;
  verdict?: Verdict;
  sinceMs?: number;
  untilMs?: number;
  /** Only the newest of those that are left. */
  last?: number;
}

export interface HistoryQuery extends RunFilter, Pick<TrendQuery, "metrics" | "phase" | "rules"> {
  /** What drift is measured from, in place of the scenario's baselines. */
  baseline?: string;
}

export function readHistory(ledger: Ledger, query: HistoryQuery): History & { folders: Map<RunSummary, string> } {
  const { dir } = ledger;
  const places = placesIn(dir, query.scenario);
  if (query.scenario !== undefined && places.length === 0) {
    const hint = suggest(query.scenario, scenariosIn(dir));
    throw new Failure("usage", `${dir} holds no runs of "${query.scenario}". ${hint}`.trimEnd());
  }
  const skipped = new Set<string>();
  const skip = (message: string): void => void skipped.add(message);
  const trends = new Trends();
  const folders = new Map<RunSummary, string>();
  // Newest first, so that --last stops reading once it has enough.
  for (const { folder, record } of readableRuns(places.reverse(), skip)) {
    const run = summarise(record);
    if (!matches(run, query)) continue;
    folders.set(run, folder);
    // A sweep's variants would read as shifts, unless one of them is what was asked for.
    const isStray = SWEEP_LABELS.sweep in run.labels && !query.labels?.some(([name]) => name === SWEEP_LABELS.variant);
    if (!isStray && !unfitness(record)) trends.add(record, run);
    if (folders.size === query.last) break;
  }
  const runs = [...folders.keys()]
    .reverse()
    .sort((a, b) => Number(a.startedAt > b.startedAt) - Number(a.startedAt < b.startedAt));
  checkPhase(query.phase, runs);

  const baselines = baselinesOf(ledger, new Set(runs.map(({ scenario }) => scenario)), skip);
  const references = query.baseline === undefined ? baselines : [sideOf(select(ledger, query.baseline))];
  const analysed = trends.analyse({
    ...query,
    baselines: references,
    recordOf: (run) => readRun(folders.get(run)!).record,
  });
  if (
    query.baseline !== undefined &&
    !analysed.some(({ drifts }) => drifts.some(({ from }) => from === references[0]!.name))
  ) {
    ledger.warn(
      `No other run listed has the scenario, workload and hardware of ${query.baseline}, so there is no drift from it to show.`,
    );
  }
  for (const message of skipped) ledger.warn(`Skipped: ${message}`);
  return {
    runs,
    trends: analysed.reverse(),
    baselines: Object.fromEntries(baselines.map((side) => [side.name, side.runs.map(({ id }) => id)])),
    skipped: [...skipped],
    folders,
  };
}

function matches(run: RunSummary, { labels = [], pipeline, verdict, sinceMs, untilMs }: RunFilter): boolean {
  return (
    labels.every(
      ([name, value]) => Object.hasOwn(run.labels, name) && (value ?? run.labels[name]) === run.labels[name],
    ) &&
    (pipeline === undefined || describePipeline(run).toLowerCase().includes(pipeline.toLowerCase())) &&
    (verdict === undefined || run.verdict === verdict) &&
    (sinceMs === undefined || Date.parse(run.startedAt) >= sinceMs) &&
    (untilMs === undefined || Date.parse(run.startedAt) <= untilMs)
  );
}

function checkPhase(phase: string, runs: RunSummary[]): void {
  if (phase === "total" || runs.length === 0) return;
  const names = new Set(runs.flatMap(({ phases }) => phases.flatMap(({ name, warmup }) => (warmup ? [] : name))));
  if (!names.has(phase))
    throw new Failure("usage", `No run listed has a measured phase "${phase}". ${suggest(phase, [...names])}`);
}

function baselinesOf({ dir, warn }: Ledger, scenarios: Set<string>, skip: (message: string) => void): Side[] {
  const read = (name: string): Side | undefined => {
    const baseline = readBaseline(dir, name);
    if (!baseline?.runs.length || !scenarios.has(baseline.scenario)) return undefined;
    return sideOf({ name, runs: runsOf(dir, baseline, warn) });
  };
  return baselineNames(dir).flatMap((name) => orSkip(() => read(name), skip) ?? []);
}

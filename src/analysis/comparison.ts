import { clockUncertaintyMs } from "../record/hosts.js";
import { isLatency, METRICS, type Metric, metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import type { Machine } from "../record/setup.js";
import { formatMetric, formatMs, formatPercent, formatShare, plural, withUnit } from "../record/units.js";
import { type Change, type ChangeVerdict, judgeChange, type Samples } from "./change.js";
import { type Differences, describeChange, differences, hardwareDifferences, isSameSetup } from "./differences.js";
import { cpuNote, isExcused, probeMetricsIn } from "./probe-gate.js";
import { CPU_PER_LINE, type Rules } from "./rules.js";
import { figuresIn, isSameRun, requireWorkload, type Side, TOTAL, unfitness } from "./sides.js";
import { mean, sum } from "./statistics.js";

export interface SideSummary {
  name: string;
  runs: string[];
  repeats: number;
}

/** One metric in one phase, or in the total. Its values are null where a repeat had no line to measure. */
export interface ComparedFigure {
  phase: string;
  metric: string;
  /** Whether it has a say in the verdict. */
  gated: boolean;
  base: number | null;
  candidate: number | null;
  /** Bounds on `candidate`; null where there is nothing to estimate, as for loss against none. */
  interval: { low: number; high: number; noise: Change["noise"] } | null;
  verdict: ChangeVerdict;
  repeatsNeeded: number | null;
}

export interface Outcome {
  verdict: ChangeVerdict;
  reasons: string[];
}

export interface Candidate extends SideSummary, Outcome {
  /** When the data cannot tell, the repeats a side that probably would. */
  repeatsNeeded: number | null;
  /** How many of the ledger's other runs lent their spread. */
  historyRuns: number;
  changed: Differences;
  figures: ComparedFigure[];
}

export interface Comparison extends Outcome {
  scenario: string;
  rules: Rules;
  /** Each gated figure's share of the error budget. */
  alpha: number;
  base: SideSummary;
  candidates: Candidate[];
}

const SHOWN = ["p50", "p95", "p99", "max", "rate", "lost", "duplicates"];
const WORST_FIRST: ChangeVerdict[] = ["regression", "inconclusive", "improvement", "no-change"];
const MOST_HISTORY_RUNS = 30;

/**
 * Judges each candidate against the base. `ledger` gives other runs, newest first, and is read only when a side has too
 * few repeats to show its own spread.
 */
export function compare(
  base: Side,
  candidates: Side[],
  rules: Rules,
  ledger: () => RunRecord[] = () => [],
): Comparison {
  const first = base.runs[0]!;
  const runs = [base, ...candidates].flatMap((side) => side.runs);
  for (const run of runs) requireWorkload(first, `run ${run.id}`, run.setup.workload);
  const cells = cellsOf(runs, rules);
  // Bonferroni. A lone phase is the total again, and loss against none needs no test, so neither takes a share.
  const measured = first.phases.filter(({ warmup }) => !warmup).length;
  const tests = cells.filter(
    (cell) =>
      cell.gated &&
      (measured > 1 || cell.phase !== TOTAL) &&
      valuesOf(base.runs, cell).some((value) => (cell.metric.isProbe ? value !== null : value !== 0)),
  );
  const alpha = rules.falseAlarms / Math.max(1, tests.length * candidates.length);
  const isShort = [base, ...candidates].some((side) => summaryOf(side).repeats < 3);
  const others = isShort ? ledger().filter((run) => !unfitness(run) && !runs.some(({ id }) => id === run.id)) : [];

  const judged = candidates.map((candidate) => judgeCandidate(base, candidate, { cells, alpha, rules, others }));
  return {
    verdict: worst(judged),
    reasons: judged.flatMap(({ name, reasons }) => reasons.map((text) => (judged[1] ? `${name}: ${text}` : text))),
    scenario: first.scenario,
    rules,
    alpha,
    base: summaryOf(base),
    candidates: judged,
  };
}

interface Cell {
  phase: string;
  metric: Metric;
  gated: boolean;
}

interface Trial {
  cells: Cell[];
  alpha: number;
  rules: Rules;
  others: RunRecord[];
}

/** Warm-up is left out, except that a line lost there is lost all the same. */
function cellsOf(runs: RunRecord[], rules: Rules): Cell[] {
  // Latencies at two different rates say nothing.
  if (runs[0]!.capacity) return [{ phase: TOTAL, metric: metricNamed("capacity")!, gated: true }];
  const metrics = METRICS.filter(({ name }) => SHOWN.includes(name) || rules.gate.includes(name));
  const isLone = runs[0]!.phases.filter(({ warmup }) => !warmup).length === 1;
  // CPU per line is one test, of the total, so that it takes little of the latencies' budget.
  const isGated = ({ name }: Metric, phase: string): boolean =>
    name === "lost" || (rules.gate.includes(name) && (name !== CPU_PER_LINE || phase === TOTAL || isLone));
  const scopes = [...runs[0]!.phases, { name: TOTAL, warmup: false }];
  return scopes.flatMap(({ name: phase, warmup }) =>
    [...metrics, ...probeMetricsIn(runs, phase, rules)]
      .map((metric) => ({ phase, metric, gated: isGated(metric, phase) }))
      .filter((cell) =>
        warmup
          ? cell.metric.name === "lost" && valuesOf(runs, cell).some(Boolean)
          : // A silent phase has no figures.
            runs.some((run) => figuresIn(run, phase)?.written),
      ),
  );
}

function valuesOf(runs: RunRecord[], { phase, metric }: Cell): (number | null)[] {
  return runs.flatMap(({ repeats }) =>
    repeats.map((repeat) => {
      const figures = figuresIn(repeat, phase);
      return figures ? metric.of(figures) : null;
    }),
  );
}

function judgeCandidate(wholeBase: Side, wholeCandidate: Side, { cells, alpha, rules, others }: Trial): Candidate {
  const [base, candidate] = [without(wholeBase, wholeCandidate), without(wholeCandidate, wholeBase)];
  const isItself = candidate.runs.every(isIn(base));
  const [before, after] = [base.runs.at(-1)!, candidate.runs.at(-1)!];
  const history = (isSameSetup(before.setup, after.setup) ? [before] : [before, after])
    .map(({ setup }) => others.filter((run) => isSameSetup(setup, run.setup)).slice(0, MOST_HISTORY_RUNS))
    .filter((group) => group.flatMap(({ repeats }) => repeats).length > 1);
  const doubts = doubtsAbout([...base.runs, ...candidate.runs], rules);
  // Offsets that Kafka removed unread may have held the missing lines.
  const isLossProven = candidate.runs.every(({ repeats }) => repeats.every((repeat) => repeat.unreadOffsets === 0));

  const clocksMs = sum([base, candidate].map(({ runs }) => clockUncertaintyMs(runs.flatMap(({ repeats }) => repeats))));
  const clocked = new Set<ComparedFigure>();

  const figures = cells.map((cell): ComparedFigure => {
    const samples = {
      base: valuesOf(base.runs, cell),
      candidate: valuesOf(candidate.runs, cell),
      history: history.map((group) => valuesOf(group, cell).filter((value) => value !== null)),
    };
    const figure = compareFigure(cell, samples, alpha, rules);
    if (clocksMs > 0 && isLatency(cell.metric) && figure.verdict !== "inconclusive") {
      // The verdict must survive the clocks' worst: a regression their helping it, and any other their hiding one.
      const shiftMs = isRegression(figure) ? -clocksMs : clocksMs;
      const shifted = samples.candidate.map((value) => (value === null ? null : value + shiftMs));
      const { verdict } = compareFigure(cell, { ...samples, candidate: shifted }, alpha, rules);
      if (verdict === "no-change" && !isRegression(figure)) figure.verdict = verdict;
      else if (verdict !== figure.verdict && !isItself) clocked.add(Object.assign(figure, { verdict: "inconclusive" }));
    }
    if (isNewLoss(figure) && isLossProven) return figure;
    if (doubts.length > 0) return { ...figure, verdict: "inconclusive", repeatsNeeded: null };
    return isItself ? { ...figure, interval: null, verdict: "no-change", repeatsNeeded: null } : figure;
  });

  const excused = figures.filter((figure) => isExcused(figure, rules));
  for (const figure of excused) figure.gated = false;
  const gated = figures.filter((figure) => figure.gated);
  const verdict = doubts.length > 0 && !gated.some(isRegression) ? "inconclusive" : worst(gated);
  const deciding = withoutEchoes(gated.filter((figure) => figure.verdict === verdict));
  const needs = deciding.map(({ repeatsNeeded }) => repeatsNeeded ?? Number.POSITIVE_INFINITY);
  const isUndecided = verdict === "inconclusive" && doubts.length === 0;
  const repeatsNeeded = isUndecided && needs.length > 0 && needs.every(Number.isFinite) ? Math.max(...needs) : null;
  const explain = (): string[] => {
    if (verdict === "regression" || verdict === "improvement") return deciding.map(describeFigure);
    if (doubts.length > 0) return [];
    if (isUndecided && deciding.some((figure) => clocked.has(figure))) {
      const cause = `Between them, the hosts' clocks may be off by ${formatMs(clocksMs)} ms, which could make or hide that.`;
      return [...deciding.map(describeFigure), `${cause} Run measure closer to the generators, or raise --floor.`];
    }
    if (isUndecided) return [...deciding.map(describeFigure), advice(repeatsNeeded)];
    if (isItself) return ["Both sides are the same run, so nothing was tested."];
    const share = formatPercent(Math.max(rules.tolerance, rules.minEffect));
    return [`No gated figure is worse by both ${share} and ${rules.floorMs} ms, and there is no new loss.`];
  };
  return {
    ...summaryOf(candidate),
    verdict,
    reasons: [
      ...explain(),
      ...doubts,
      ...(verdict === "no-change" || verdict === "improvement" ? cpuNote(excused) : []),
    ],
    repeatsNeeded,
    historyRuns: history.flat().length,
    changed: differences(before, after),
    figures,
  };
}

type RawSamples = Record<"base" | "candidate", (number | null)[]> & Pick<Samples, "history">;

function compareFigure({ phase, metric, gated }: Cell, raw: RawSamples, alpha: number, rules: Rules): ComparedFigure {
  const [base, candidate] = [raw.base, raw.candidate].map((values) =>
    values.every((value) => value !== null) && values.length > 0 ? values : undefined,
  );
  const exact = (verdict: ChangeVerdict): ComparedFigure => ({
    ...{ phase, metric: metric.name, gated },
    ...{ base: base ? mean(base) : null, candidate: candidate ? mean(candidate) : null },
    ...{ interval: null, verdict, repeatsNeeded: null },
  });
  if (!base || !candidate) return exact("inconclusive");
  const isCount = metric.unit === "lines";
  if (isCount && sum(base) === 0) return exact(sum(candidate) === 0 ? "no-change" : "regression");
  const { low, high, noise, ...change } = judgeChange(metric, { base, candidate, history: raw.history }, alpha, rules);
  const interval = { low: isCount ? Math.max(0, low) : low, high, noise };
  const figure = { phase, metric: metric.name, gated, ...change, interval };
  // However noisy the base was, nothing is worse than a count of none.
  const isClean = isCount && sum(candidate) === 0 && change.verdict === "inconclusive";
  return isClean ? { ...figure, verdict: "no-change", repeatsNeeded: null } : figure;
}

/** A run on both sides would count as agreement between them, so it stays only on a side that has no other. */
function without(side: Side, other: Side): Side {
  const runs = side.runs.filter((run) => !isIn(other)(run));
  return runs.length > 0 ? { ...side, runs } : side;
}

function isIn(side: Side): (run: RunRecord) => boolean {
  return (run) => side.runs.some((each) => isSameRun(each, run));
}

function doubtsAbout(runs: RunRecord[], rules: Rules): string[] {
  const machines = runs.map(({ setup }) => setup.machine);
  return [...new Set([...runs.map(unfitness), hardwareDoubt(machines, rules)])].filter((doubt) => doubt !== undefined);
}

export function hardwareDoubt(machines: Machine[], rules: Rules): string | undefined {
  const changes = new Set(
    machines.flatMap((machine) => hardwareDifferences(machines[0]!, machine).map(describeChange)),
  );
  if (changes.size === 0 || rules.acceptHardware) return undefined;
  return (
    `The hardware differs (${[...changes].join("; ")}), which could make or hide a change. ` +
    "Measure both on one machine, or pass --accept-hardware."
  );
}

function isRegression({ verdict }: Pick<Outcome, "verdict">): boolean {
  return verdict === "regression";
}

function isNewLoss(figure: ComparedFigure): boolean {
  return figure.metric === "lost" && figure.base === 0 && isRegression(figure);
}

export function worst(judged: Pick<Outcome, "verdict">[]): ChangeVerdict {
  return WORST_FIRST.find((verdict) => judged.some((each) => each.verdict === verdict)) ?? "inconclusive";
}

/** Drops a phase's figure that only repeats the total's, as a lone phase's does. */
export function withoutEchoes(figures: ComparedFigure[]): ComparedFigure[] {
  return figures.filter(
    ({ phase, metric, base, candidate }) =>
      phase === TOTAL ||
      !figures.some(
        (total) =>
          total.phase === TOTAL && total.metric === metric && total.base === base && total.candidate === candidate,
      ),
  );
}

export function describeFigure(figure: ComparedFigure): string {
  const { phase, base, candidate, interval } = figure;
  const metric = metricNamed(figure.metric)!;
  const subject = phase === TOTAL ? metric.label : `${metric.label} in "${phase}"`;
  if (base === null || candidate === null) {
    return `${subject} cannot be compared: ${metric.isProbe ? "it was not probed in every repeat" : "a repeat delivered no line"}.`;
  }
  const values = withUnit(`${formatMetric(metric, base)} to ${formatMetric(metric, candidate)}`, metric.unit);
  if (isNewLoss(figure)) return `New loss: ${subject} went from ${values} a repeat.`;
  if (!interval || base === 0) return `${subject} went from ${values}.`;
  const share = (value: number): string => formatShare(base, value);
  return `${subject} went from ${values}: ${share(candidate)} (${share(interval.low)} to ${share(interval.high)}).`;
}

function advice(repeatsNeeded: number | null): string {
  return repeatsNeeded === null
    ? "The data cannot tell, and more repeats would hardly help. Lengthen the phases, or use a quieter machine."
    : `The data cannot tell. About ${plural(repeatsNeeded, "repeat")} a side would: run both with --repeat ${repeatsNeeded}.`;
}

function summaryOf({ name, runs }: Side): SideSummary {
  return { name, runs: runs.map(({ id }) => id), repeats: sum(runs.map(({ repeats }) => repeats.length)) };
}

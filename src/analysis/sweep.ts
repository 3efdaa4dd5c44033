import { METRICS, metricNamed } from "../record/metric.js";
import type { RunRecord, Verdict } from "../record/run-record.js";
import { formatMetric, formatPercent, withUnit } from "../record/units.js";
import type { ChangeVerdict } from "./change.js";
import type { Comparison } from "./comparison.js";
import { bettersOf, type Estimate, estimateOf } from "./ranking.js";
import { CPU_PER_LINE, type Rules } from "./rules.js";
import { figuresIn, TOTAL } from "./sides.js";
import { judgeUpgrade, type UpgradeRules } from "./upgrade.js";

export const CAPACITY = "capacity";
/** Beside the figures that every run has. */
const PROBED = [CPU_PER_LINE, "cpu", "memory", "gcPause", "gcTime"];

/** A variant, and what has been measured of it. */
export interface Entrant {
  name: string;
  settings: string[];
  runs: RunRecord[];
  /** Its capacity searches. */
  searches: RunRecord[];
  /** Runs that the harness could not vouch for. They are in the ledger, and in no figure here. */
  leftOut: string[];
  /** Why it would not start. */
  failure?: string;
}

export interface Scope {
  phase: string;
  metric: string;
}

export interface Figure extends Scope, Estimate {
  /** Set for a capacity that is only a lower bound. */
  atLeast?: true;
}

export interface VariantResult extends Pick<Entrant, "name" | "settings" | "leftOut"> {
  /** The worst of its runs, or `broken` if it would not start. */
  verdict: Verdict | "broken";
  reasons: string[];
  /** One more than the number that are clearly better. Null if its figures cannot stand for it. */
  rank: number | null;
  /** Those that it cannot be told apart from. */
  tiedWith: string[];
  /** Those that are no worse in P99 or in CPU, and clearly better in one. */
  outdoneBy: string[];
  runs: string[];
  searches: string[];
  figures: Figure[];
}

export interface SweepJudgement {
  /** With two variants under one load, that of the second against the first. */
  verdict: ChangeVerdict | "ranked";
  reasons: string[];
  rankedBy: Scope;
  /** Clearly better than every other that is ranked. */
  winner: string | null;
  /** In the order given. */
  variants: VariantResult[];
  comparison?: Comparison;
  capacityComparison?: Comparison;
}

export interface Sweep extends SweepJudgement {
  id: string;
  scenario: string;
  seed: number;
  rounds: number;
  isFinished: boolean;
  /** The variant of each run, in the order of measuring. */
  order: string[];
  notes: string[];
}

export function judgeSweep(entrants: readonly Entrant[], rankedBy: Scope, rules: UpgradeRules): SweepJudgement {
  const fit = entrants.filter((entrant) => !isSpoilt(entrant));
  const betters = bettersAmong(fit, rankedBy, rules);
  const [quicker, cheaper] = ["p99", CPU_PER_LINE].map((metric) => bettersAmong(fit, { phase: TOTAL, metric }, rules));
  const level = (entrant: Entrant, metric: string): number =>
    estimateOf(samplesOf(entrant, { phase: TOTAL, metric }) ?? []).value;

  const variants = entrants.map((entrant): VariantResult => {
    const { name, settings, runs, searches, leftOut } = entrant;
    const above = betters.get(entrant);
    const isTied = ([other, theirs]: [Entrant, Entrant[]]): boolean =>
      other !== entrant && above?.includes(other) === false && !theirs.includes(entrant);
    const outdoing = new Set([
      ...(quicker!.get(entrant) ?? []).filter((other) => level(other, CPU_PER_LINE) <= level(entrant, CPU_PER_LINE)),
      ...(cheaper!.get(entrant) ?? []).filter((other) => level(other, "p99") <= level(entrant, "p99")),
    ]);
    return {
      ...{ name, settings, ...standingOf(entrant), rank: above ? above.length + 1 : null },
      tiedWith: [...betters].filter(isTied).map(([other]) => other.name),
      outdoneBy: [...outdoing].map((other) => other.name),
      ...{ runs: runs.map(({ id }) => id), searches: searches.map(({ id }) => id), leftOut },
      figures: scopesOf(entrant, rankedBy).flatMap((scope) => {
        const samples = samplesOf(entrant, scope);
        return samples
          ? { ...scope, ...estimateOf(samples), ...(isBound(entrant, scope) && { atLeast: true as const }) }
          : [];
      }),
    };
  });

  const [best] = inRankOrder(variants, rankedBy);
  const winner = betters.size > 1 && best!.tiedWith.length === 0 ? best!.name : null;
  const ranking = describeRanking(best!, betters.size, rankedBy, rules);
  const judged = { rankedBy, winner, variants };
  const upgrade = entrants.length === 2 && judgeUpgrade(entrants[0]!, entrants[1]!, rules);
  if (upgrade) return { ...upgrade, ...judged };
  return { verdict: betters.size > 1 ? "ranked" : "inconclusive", reasons: [ranking], ...judged };
}

export function figureOf({ figures }: VariantResult, { phase, metric }: Scope): Figure | undefined {
  return figures.find((figure) => figure.phase === phase && figure.metric === metric);
}

/** The best first, and those without a rank last. */
export function inRankOrder(variants: readonly VariantResult[], rankedBy: Scope): VariantResult[] {
  const worse = metricNamed(rankedBy.metric)!.better === "lower" ? 1 : -1;
  const ranked = variants.filter(({ rank }) => rank !== null);
  return [
    ...ranked.sort((a, b) => worse * (figureOf(a, rankedBy)!.value - figureOf(b, rankedBy)!.value)),
    ...variants.filter(({ rank }) => rank === null),
  ];
}

export function describeScope({ phase, metric }: Scope): string {
  return metricNamed(metric)!.label + (phase === TOTAL ? "" : ` in "${phase}"`);
}

/** Latency is that of the lines that arrived, so one that lost lines, fell behind or crashed would be flattered. */
function isSpoilt({ runs, failure }: Entrant): boolean {
  const isShort = ({ verdict, partial, phases }: RunRecord): boolean =>
    partial || (verdict === "fail" && phases.some(({ lost, pending }) => lost + pending > 0));
  return failure !== undefined || runs.some(isShort);
}

function standingOf({ runs, searches, leftOut, failure }: Entrant): Pick<VariantResult, "verdict" | "reasons"> {
  if (failure !== undefined) return { verdict: "broken", reasons: [failure] };
  if (runs.length === 0) {
    const cause =
      "The harness could vouch for none of its runs. Stop other work on this machine, or lengthen the phases.";
    return { verdict: "inconclusive", reasons: [leftOut.length > 0 ? cause : "It has not been measured."] };
  }
  const all = [...runs, ...searches];
  const crashed = runs.find(({ repeats }) => repeats.some(({ ending }) => ending.kind === "broken"));
  if (crashed) return { verdict: "broken", reasons: crashed.reasons };
  const worst = all.find(({ verdict }) => verdict === "fail") ?? all.find(({ verdict }) => verdict !== "pass");
  const bounded = searches.find(({ capacity }) => capacity?.atLeast);
  const bound = bounded ? [`Its capacity is only a lower bound. ${bounded.reasons[0]}`] : [];
  return { verdict: worst?.verdict ?? "pass", reasons: [...(worst?.reasons ?? []), ...bound] };
}

function scopesOf({ runs }: Entrant, rankedBy: Scope): Scope[] {
  const phases = [...(runs[0]?.phases ?? []).flatMap(({ name, warmup }) => (warmup ? [] : name)), TOTAL];
  const metrics = [...new Set([...METRICS.map(({ name }) => name), ...PROBED, rankedBy.metric])];
  return phases.flatMap((phase) => metrics.map((metric) => ({ phase, metric })));
}

/** One value for each repeat, or nothing if any lacks it. */
function samplesOf({ runs, searches }: Entrant, scope: Scope): number[] | undefined {
  const metric = metricNamed(scope.metric)!;
  const values = (scope.metric === CAPACITY ? searches : runs)
    .flatMap(({ repeats }) => repeats)
    .map((repeat) => figuresIn(repeat, scope.phase))
    .map((figures) => (figures ? metric.of(figures) : null));
  return values.length > 0 && values.every((value) => value !== null) ? values : undefined;
}

function isBound({ searches }: Entrant, { metric }: Scope): boolean {
  return metric === CAPACITY && searches.some(({ capacity }) => capacity?.atLeast);
}

function bettersAmong(entrants: readonly Entrant[], scope: Scope, rules: Rules): Map<Entrant, Entrant[]> {
  const metric = metricNamed(scope.metric)!;
  const able = entrants.filter((entrant) => !isBound(entrant, scope) && samplesOf(entrant, scope));
  const groups = able.map((entrant) => samplesOf(entrant, scope)!);
  return new Map(
    bettersOf(metric, groups, rules).map((betters, index) => [able[index]!, betters.map((other) => able[other]!)]),
  );
}

function describeRanking(best: VariantResult, ranked: number, rankedBy: Scope, rules: Rules): string {
  if (ranked < 2) return `Fewer than two variants have a ${describeScope(rankedBy)} that can be ranked.`;
  const metric = metricNamed(rankedBy.metric)!;
  const value = withUnit(formatMetric(metric, figureOf(best, rankedBy)!.value), metric.unit);
  const leader = `${best.name} has the best ${describeScope(rankedBy)}, ${value}`;
  if (best.tiedWith.length === 0) return `${leader}, and is clearly ahead of every other that is ranked.`;
  return (
    `${leader}, but cannot be told apart from ${best.tiedWith.join(", ")}: the difference is within the noise, or ` +
    `too small to matter (under ${formatPercent(rules.minEffect)}${metric.unit === "ms" ? ` or ${rules.floorMs} ms` : ""}).`
  );
}

import type { Estimate } from "../analysis/ranking.js";
import { CPU_PER_LINE } from "../analysis/rules.js";
import { TOTAL } from "../analysis/sides.js";
import {
  CAPACITY,
  describeScope,
  figureOf,
  inRankOrder,
  type Scope,
  type Sweep,
  type VariantResult,
} from "../analysis/sweep.js";
import { metricNamed } from "../record/metric.js";
import { formatMetric, plural } from "../record/units.js";
import { comparisonDocument } from "./comparison-document.js";
import type { Block, Document, Plot, Table, Tone } from "./document.js";

const TONES: Record<Sweep["verdict"], Tone> = {
  regression: "bad",
  inconclusive: "unsure",
  improvement: "good",
  "no-change": "good",
  ranked: "good",
};

const ALSO_SHOWN = ["p50", "p99", "max", "lost", "duplicates", "memory", "gcPause", CAPACITY];
const P99: Scope = { phase: TOTAL, metric: "p99" };
const COST: Scope = { phase: TOTAL, metric: CPU_PER_LINE };

export function sweepDocument(sweep: Sweep): Document {
  const { id, scenario, rounds, seed, verdict, winner, rankedBy, comparison, capacityComparison } = sweep;
  const variants = inRankOrder(sweep.variants, rankedBy);
  const measured = variants.filter(({ figures }) => figures.length > 0);
  const notes = [...sweep.notes, ...variants.flatMap(notesOn)];
  const word = verdict === "ranked" ? (winner === null ? "NO WINNER" : `WINNER: ${winner}`) : verdict.toUpperCase();
  return [
    { kind: "heading", text: `${scenario}: ${plural(variants.length, "variant")}, ${plural(rounds, "round")}` },
    rankingTable(variants, rankedBy),
    ...figureTable(
      "The typical repeat",
      measured,
      ALSO_SHOWN.map((metric) => ({ phase: TOTAL, metric })),
    ),
    ...phaseTables(measured),
    ...trade(measured),
    ...(comparison ? comparisonDocument(comparison).filter(({ kind }) => kind !== "verdict") : []),
    ...(capacityComparison ? comparisonDocument(capacityComparison) : []).flatMap((block) =>
      block.kind === "table" ? { ...block, title: "Capacity" } : [],
    ),
    ...(notes.length > 0 ? [{ kind: "list", title: "Also seen", items: notes } satisfies Block] : []),
    {
      kind: "text",
      text: `Sweep ${id}. Each round ran every variant once, in an order drawn with seed ${seed}. The ranking's intervals are 95%.`,
    },
    { kind: "verdict", tone: TONES[verdict], word, reasons: [...sweep.reasons, ...failures(variants)] },
  ];
}

function heading(scope: Scope): string {
  const { label, unit } = metricNamed(scope.metric)!;
  return unit === "lines" || !unit ? label : `${label}, ${unit}`;
}

function cell(variant: VariantResult, scope: Scope): string {
  const { value = null, atLeast } = figureOf(variant, scope) ?? {};
  return (atLeast ? "at least " : "") + formatMetric(metricNamed(scope.metric)!, value);
}

function rankingTable(variants: VariantResult[], rankedBy: Scope): Table {
  const metric = metricNamed(rankedBy.metric)!;
  const numberOf = (name: string): number => variants.findIndex((variant) => variant.name === name) + 1;
  return {
    kind: "table",
    title: `Ranked by ${describeScope(rankedBy)}`,
    columns: ["variant", "verdict", "rank", heading(rankedBy), "interval", "repeats", "tied with"],
    textColumns: 2,
    rows: variants.map((variant, index) => {
      const { low = null, high = null } = figureOf(variant, rankedBy) ?? {};
      return [
        ...[`${index + 1}. ${variant.name}`, variant.verdict, String(variant.rank ?? "-"), cell(variant, rankedBy)],
        low === null ? "" : `${formatMetric(metric, low)} to ${formatMetric(metric, high)}`,
        String(variant.runs.length),
        spans(variant.tiedWith.map(numberOf)),
      ];
    }),
  };
}

/** 1, 2, 3, 5 as "1-3, 5". */
function spans(numbers: number[]): string {
  const has = (number: number): boolean => numbers.includes(number);
  return numbers
    .toSorted((a, b) => a - b)
    .map((number) => (has(number - 1) ? (has(number + 1) ? "" : `-${number}`) : `, ${number}`))
    .join("")
    .slice(2);
}

/** Without the columns that no variant has. */
function figureTable(title: string, variants: VariantResult[], scopes: Scope[], headingOf = heading): Table[] {
  const shown = scopes.filter((scope) => variants.some((variant) => figureOf(variant, scope)));
  if (shown.length === 0) return [];
  const rows = variants.map((variant) => [variant.name, ...shown.map((scope) => cell(variant, scope))]);
  return [{ kind: "table", title, columns: ["variant", ...shown.map(headingOf)], textColumns: 1, rows }];
}

function phaseTables(variants: VariantResult[]): Table[] {
  const phases = new Set(variants.flatMap(({ figures }) => figures.map(({ phase }) => phase)));
  phases.delete(TOTAL);
  if (phases.size < 2) return [];
  return ["p50", "p99", CPU_PER_LINE].flatMap((metric) =>
    figureTable(
      `${heading({ phase: TOTAL, metric })}, by phase`,
      variants,
      [...phases].map((phase) => ({ phase, metric })),
      ({ phase }) => phase,
    ),
  );
}

function trade(all: VariantResult[]): Block[] {
  const variants = all.filter((variant) => variant.rank !== null && figureOf(variant, COST) && figureOf(variant, P99));
  if (variants.length < 2) return [];
  const title = "The trade between P99 and CPU";
  const [table] = figureTable(title, variants, [P99, COST, { phase: TOTAL, metric: "cpu" }]);
  table!.columns.push("outdone by");
  for (const [index, { outdoneBy }] of variants.entries()) table!.rows[index]!.push(outdoneBy[0] ?? "none");
  const interval = ({ low, high }: Estimate): [number, number] | undefined =>
    low === null || high === null ? undefined : [low, high];
  const plot: Plot = {
    kind: "plot",
    title,
    note: "Lower and further left is better. A variant is outdone by one that is no worse in either, and clearly better in one.",
    x: { label: heading(COST) },
    y: { label: heading(P99), scale: "log" },
    traces: [false, true].map((isOutdone) => ({
      name: isOutdone ? "outdone" : "not outdone",
      style: "points",
      points: variants
        .filter(({ outdoneBy }) => outdoneBy.length > 0 === isOutdone)
        .map((variant) => {
          const [x, y] = [figureOf(variant, COST)!, figureOf(variant, P99)!];
          return { x: x.value, y: y.value, label: variant.name, xInterval: interval(x), yInterval: interval(y) };
        }),
    })),
  };
  return [table!, { ...plot, traces: plot.traces.filter(({ points }) => points.length > 0) }];
}

function notesOn({ name, verdict, reasons, leftOut }: VariantResult): string[] {
  return [
    ...(verdict === "pass" ? reasons.map((reason) => `${name}: ${reason}`) : []),
    ...(leftOut.length > 0
      ? [`${name}: ${plural(leftOut.length, "run")} left out, for the harness's own trouble.`]
      : []),
  ];
}

function failures(variants: VariantResult[]): string[] {
  return variants.flatMap(({ name, verdict, reasons }) => (verdict === "pass" ? [] : `${name}: ${reasons.join(" ")}`));
}

import { BAND, type ChangeVerdict } from "../analysis/change.js";
import { type Candidate, type Comparison, type SideSummary, withoutEchoes } from "../analysis/comparison.js";
import { type Differences, describeChange } from "../analysis/differences.js";
import { TOTAL } from "../analysis/sides.js";
import { metricNamed } from "../record/metric.js";
import { formatMetric, formatPercent, formatShare, plural } from "../record/units.js";
import type { Block, Document, Table, Tone } from "./document.js";

const TONES: Record<ChangeVerdict, Tone> = {
  regression: "bad",
  improvement: "good",
  "no-change": "good",
  inconclusive: "unsure",
};

export function comparisonDocument(comparison: Comparison): Document {
  const { scenario, base, candidates, verdict, reasons } = comparison;
  const sides = [base, ...candidates].map((side, index) => `${letter(index)}: ${describeSide(side)}`);
  return [
    { kind: "heading", text: `${scenario}: ${candidates.map(({ name }) => name).join(" and ")} against ${base.name}` },
    { kind: "list", items: sides },
    ...scopeTables(comparison),
    ...candidates.flatMap(({ changed }, index) =>
      differenceBlocks(`What changed from A to ${letter(index + 1)}`, changed),
    ),
    { kind: "text", text: method(comparison) },
    { kind: "verdict", tone: TONES[verdict], word: verdict.toUpperCase(), reasons },
  ];
}

export function differenceBlocks(title: string, { settings, configs }: Differences): Block[] {
  if (settings.length + configs.length === 0) return [{ kind: "text", text: `${title}: nothing that was recorded.` }];
  return [
    { kind: "list", title, items: settings.map(describeChange) },
    ...configs.map(({ file, lines }): Block => ({ kind: "diff", title: file, lines })),
  ];
}

function letter(index: number): string {
  return index < 26 ? String.fromCharCode(65 + index) : `#${index + 1}`;
}

function describeSide({ name, runs, repeats }: SideSummary): string {
  const of = name === runs.join(",") ? "" : ` of ${runs.length === 1 ? `run ${runs[0]}` : plural(runs.length, "run")}`;
  return `${name}, ${plural(repeats, "repeat")}${of}`;
}

/** Every candidate has the same figures, in the same order. */
function scopeTables({ candidates }: Comparison): Table[] {
  const { figures } = candidates[0]!;
  const scopes = [...new Set(figures.map(({ phase }) => phase))];
  const unechoed = new Set(candidates.flatMap((each) => withoutEchoes(each.figures).map(({ phase }) => phase)));
  const echoes = scopes.filter((scope) => !unechoed.has(scope));
  const isLone = echoes.length === 1;
  return scopes
    .filter((scope) => !isLone || unechoed.has(scope))
    .map((scope) => ({
      kind: "table",
      title: scope === TOTAL && isLone ? `${TOTAL} (${echoes[0]})` : scope,
      columns: [
        "figure",
        letter(0),
        ...candidates.flatMap((_, index) => [letter(index + 1), "change", "interval", "verdict"]),
      ],
      textColumns: 1,
      rows: figures.flatMap((figure, row) => {
        if (figure.phase !== scope) return [];
        const metric = metricNamed(figure.metric)!;
        const cells = candidates.flatMap(({ figures: theirs }) => {
          const { base, candidate, interval, gated, verdict } = theirs[row]!;
          const share = (value: number | null): string =>
            base === null || value === null ? "" : formatShare(base, value);
          return [
            formatMetric(metric, candidate),
            share(candidate),
            interval ? `${share(interval.low)} to ${share(interval.high)}` : "",
            gated ? verdict : "",
          ];
        });
        const label = metric.unit === "lines" || !metric.unit ? metric.label : `${metric.label}, ${metric.unit}`;
        return [[label, formatMetric(metric, figure.base), ...cells]];
      }),
    }));
}

function method({ base, candidates, rules }: Comparison): string {
  const sources = candidates.flatMap((candidate, index) => {
    const source = noiseSource(candidate);
    return source ? `The intervals${candidates[1] ? ` of ${letter(index + 1)}` : ""} ${source}.` : [];
  });
  const isRepeated = [base, ...candidates].some(({ repeats }) => repeats > 1);
  return [
    ...(isRepeated ? ["Each figure is that of the typical repeat (a geometric mean)."] : []),
    ...sources,
    `A regression is significant, over ${formatPercent(rules.minEffect)} and over ${rules.floorMs} ms.`,
  ].join(" ");
}

function noiseSource({ figures, historyRuns }: Candidate): string | undefined {
  const noises = new Set(figures.map(({ interval }) => interval?.noise));
  if (noises.has("band")) {
    return (
      `are a conservative band, for a spread of ${formatPercent(BAND.body)} (${formatPercent(BAND.tail)} from P99 up, and for probes), ` +
      "since there are too few repeats and too little history to measure it"
    );
  }
  if (noises.has("history"))
    return `use the spread in the ledger's history, from ${plural(historyRuns, "run")} of the same setup`;
  return noises.has("repeats") ? "come from the spread between repeats" : undefined;
}

import { describeFigure } from "../analysis/comparison.js";
import { describeChange } from "../analysis/differences.js";
import type { Drift, History, Shift, Trend } from "../analysis/history.js";
import { figuresIn, TOTAL } from "../analysis/sides.js";
import { type Metric, metricNamed } from "../record/metric.js";
import { describeLabels, describeMachine, describePipeline, type RunSummary } from "../record/run-summary.js";
import { formatCount, formatDuration, formatMetric, formatShare, plural } from "../record/units.js";
import { differenceBlocks } from "./comparison-document.js";
import type { Block, Document, Table } from "./document.js";

/** What a listing shows of each scenario. */
export interface Listing {
  metrics: Metric[];
  phase: string;
  rows: number;
}

export function historyDocument(history: History, listing: Listing): Document {
  if (history.runs.length === 0) return [{ kind: "text", text: "There are no runs to list." }];
  return [...new Set(history.runs.map(({ scenario }) => scenario))].flatMap((scenario): Block[] => {
    const runs = history.runs.filter((run) => run.scenario === scenario);
    const trends = history.trends.filter((trend) => trend.scenario === scenario);
    const more = runs.length > listing.rows ? `, the last ${listing.rows} listed (--last N lists more)` : "";
    return [
      { kind: "heading", text: `${scenario}: ${plural(runs.length, "run")}${more}` },
      runTable(runs.slice(-listing.rows), trends, history.baselines, listing),
      ...trends.flatMap((trend) => trendBlocks(trend, trends.length > 1)),
    ];
  });
}

function runTable(runs: RunSummary[], trends: Trend[], baselines: History["baselines"], listing: Listing): Table {
  const metrics = [...new Set([...listing.metrics, metricNamed("max")!, metricNamed("lost")!])];
  const shifted = new Set(trends.flatMap(({ shifts }) => shifts.map(({ run }) => run)));
  const marks = ({ id }: RunSummary): string =>
    [
      ...(shifted.has(id) ? ["^ shift"] : []),
      ...Object.keys(baselines).flatMap((name) => (baselines[name]!.includes(id) ? `[${name}]` : [])),
    ].join(" ");
  // A pipeline that never changes goes in the title, which leaves the figures room on one line.
  const [pipeline, ...otherPipelines] = new Set(runs.map(describePipeline));
  const isUniform = otherPipelines.length === 0;
  const texts: [heading: string, cell: (run: RunSummary) => string][] = [
    ["run", ({ id }) => id],
    ["result", ({ verdict, partial }) => (partial ? "partial" : verdict)],
    ["pipeline", (run) => (isUniform ? "" : describePipeline(run))],
    ["labels", ({ labels }) => describeLabels(labels)],
    ["note", marks],
  ];
  const filled = texts.filter(([, cell]) => runs.some(cell));
  return {
    kind: "table",
    title: `${isUniform && pipeline ? `${pipeline}: ` : ""}${listing.phase}, latency in ms`,
    columns: [...filled.map(([heading]) => heading), ...metrics.map(({ label }) => label)],
    textColumns: filled.length,
    rows: runs.map((run) => {
      const figures = figuresIn(run, listing.phase);
      return [
        ...filled.map(([, cell]) => cell(run)),
        ...metrics.map((metric) => formatMetric(metric, figures ? metric.of(figures) : null)),
      ];
    }),
  };
}

function trendBlocks(trend: Trend, hasSiblings: boolean): Block[] {
  const { runs, series, shifts, drifts, phase } = trend;
  const charts = series.map(({ metric: name, values }): Block => {
    const { label, unit } = metricNamed(name)!;
    const own = shifts.filter(({ levels }) => levels.some(({ metric }) => metric === name));
    return {
      kind: "series",
      title: `${label}${phase === TOTAL ? "" : ` in "${phase}"`}, ${unit}`,
      values,
      marks: own.map(({ run }) => runs.indexOf(run)),
      ends: [runs[0]!, runs.at(-1)!],
      names: runs,
    };
  });
  const blocks = [...(runs.length > 1 ? charts : []), ...shifts.flatMap(shiftBlocks), ...drifts.map(driftBlock)];
  return hasSiblings && blocks.length > 0 ? [{ kind: "heading", text: describeTrend(trend) }, ...blocks] : blocks;
}

function describeTrend({ runs, machine, workload }: Trend): string {
  const phases = workload.phases.map(
    ({ toRate, durationMs }) => `${formatCount(toRate)}/s for ${formatDuration(durationMs)}`,
  );
  return `${plural(runs.length, "run")} on ${describeMachine(machine)}: ${plural(workload.streams, "stream")} at ${phases.join(", ")}`;
}

function shiftBlocks({ run, levels, changed }: Shift): Block[] {
  const moves = levels.map(({ metric: name, before, after }) => {
    const metric = metricNamed(name)!;
    const values = `${formatMetric(metric, before)} to ${formatMetric(metric, after)} ${metric.unit}`;
    return `${metric.label} from ${values} (${formatShare(before, after)})`;
  });
  return [
    { kind: "list", title: `^ The level shifted at ${run}`, items: moves },
    ...differenceBlocks("What changed there", changed),
  ];
}

const DRIFT_WORDS = {
  regression: "Drifted: worse.",
  improvement: "Drifted: better.",
  "no-change": "No drift that matters.",
  inconclusive: "Cannot tell yet.",
} as const;

function driftBlock({ from, runs, figures, changed }: Drift): Block {
  const hasDrifted = figures.some(({ verdict }) => verdict === "regression" || verdict === "improvement");
  const causes = [...changed.settings.map(describeChange), ...changed.configs.map(({ file }) => file)];
  return {
    kind: "list",
    title: `Drift of the last ${runs.length === 1 ? "run" : plural(runs.length, "run")} from ${from}`,
    items: [
      ...figures.map((figure) => `${describeFigure(figure)} ${DRIFT_WORDS[figure.verdict]}`),
      ...(hasDrifted && causes.length > 0 ? [`Changed since: ${causes.join("; ")}`] : []),
    ],
  };
}

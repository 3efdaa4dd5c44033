import { Distribution, rankOf } from "../../record/distribution.js";
import type { RunRecord } from "../../record/run-record.js";
import { formatCount } from "../../record/units.js";
import type { Heatmap, Mark, Plot, Trace } from "../document.js";
import { createdSecond, largest, type Stretch, type TimeAxis } from "./time-axis.js";

const HEATMAP_ROWS = 40;
/** The bottom row also holds whatever is faster. */
const LEAST_US = 10;
const POINTS_A_NINE = 12;
const MOST_NINES = 6;

export type Columns = (Distribution | undefined)[];

/** The lines created in each column. Histograms are merged, since percentiles cannot be. */
export function latencyColumns(time: TimeAxis, stretches: Stretch[] = time.stretches): Columns {
  const columns: Columns = new Array(time.columns).fill(undefined);
  for (const stretch of stretches) {
    for (const entry of stretch.entries) {
      if ((entry.kind !== "second" && entry.kind !== "minute") || entry.latency.count === 0) continue;
      const [column, latency] = [time.column(stretch, createdSecond(entry)!)!, Distribution.decode(entry.latency)];
      columns[column] = columns[column]?.add(latency) ?? latency;
    }
  }
  return columns;
}

/** A chart of latency has no place for a line that never came, and would flatter the run if it did not say so. */
export function missingNote(records: RunRecord[]): string {
  const missing = records.flatMap(({ phases }) => phases).reduce((all, { lost, pending }) => all + lost + pending, 0);
  return missing > 0 ? ` Lines that never arrived (${formatCount(missing)}) are not drawn.` : "";
}

export function quantileTrace(name: string, quantile: number, time: TimeAxis, columns: Columns): Trace {
  return { name, points: time.line(columns.map((each) => each && each.atRank(rankOf(quantile, each.count)) / 1000)) };
}

export function heatmapOf(time: TimeAxis, columns: Columns, marks: Mark[]): Heatmap {
  const filled = columns.filter((each) => each !== undefined);
  const lowUs = Math.max(LEAST_US, -largest(filled.map(({ minUs }) => -minUs))) / 1.1;
  const highUs = Math.max(10 * lowUs, 1.1 * largest(filled.map(({ maxUs }) => maxUs)));
  const edgesUs = Array.from(
    { length: HEATMAP_ROWS + 1 },
    (_, row) => lowUs * (highUs / lowUs) ** (row / HEATMAP_ROWS),
  );
  const countsOf = (latency: Distribution): number[] => {
    const above = edgesUs.map((edgeUs, row) => (row === 0 ? latency.count : latency.countAbove(edgeUs)));
    return above.slice(1).map((count, row) => above[row]! - count);
  };
  return {
    kind: "heatmap",
    title: "Every line's latency",
    x: time.axis,
    y: { label: "ms", scale: "log" },
    xEdges: Array.from({ length: time.columns + 1 }, (_, column) => time.edge(column)),
    yEdges: edgesUs.map((edgeUs) => edgeUs / 1000),
    counts: columns.map((each) => (each ? countsOf(each) : [])),
    marks,
  };
}

/** Each curve ends at its slowest line, so that none shows a percentile that it has too few lines for. */
export function percentilePlot(curves: { name: string; latency: Distribution }[], note?: string): Plot[] {
  const drawn = curves.filter(({ latency }) => latency.count > 0);
  if (drawn.length === 0) return [];
  const nameOf = (nines: number): string =>
    `P${Number((100 - 100 / 10 ** nines).toFixed(Math.max(0, Math.ceil(nines) - 1)))}`;
  const ninesOf = ({ count }: Distribution): number => Math.min(MOST_NINES, Math.log10(count));
  const widest = Math.max(1, largest(drawn.map(({ latency }) => ninesOf(latency)))) + 1 / POINTS_A_NINE;
  const traces = drawn.map(({ name, latency }) => {
    const steps = Math.ceil(ninesOf(latency) * POINTS_A_NINE);
    const points = Array.from({ length: Math.max(1, steps) }, (_, step) => {
      const x = (step + 1) / POINTS_A_NINE;
      return { x, y: latency.atRank(Math.ceil(latency.count * (1 - 10 ** -x))) / 1000, at: nameOf(x) };
    });
    return { name, points };
  });
  const ticks = [Math.log10(2), ...Array.from({ length: widest }, (_, nines) => nines + 1)].map((at) => ({
    at,
    label: nameOf(at),
  }));
  const [x, y] = [{ label: "", range: [0, widest] as [number, number], ticks }, { label: "ms", scale: "log" } as const];
  return [{ kind: "plot", title: "Latency by percentile", note, x, y, traces }];
}

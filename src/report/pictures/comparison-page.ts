import { type Comparison, withoutEchoes } from "../../analysis/comparison.js";
import { Distribution } from "../../record/distribution.js";
import { metricNamed } from "../../record/metric.js";
import { formatShare } from "../../record/units.js";
import { comparisonDocument } from "../comparison-document.js";
import { type Block, type Document, type Plot, type Point, section } from "../document.js";
import type { DetailedRun } from "../subject.js";
import { stageBars } from "./breakdown.js";
import { latencyColumns, missingNote, percentilePlot, quantileTrace } from "./latency.js";
import { splitLead } from "./lead.js";
import { spanMarks } from "./marks.js";

import { stretchesOf, TimeAxis } from "./time-axis.js";

const TONES = { regression: "bad", improvement: "good", "no-change": undefined, inconclusive: "unsure" } as const;
/** With more, their labels would overlap. The tables have them all. */
const MOST_CHANGES = 9;

interface Side {
  name: string;
  runs: DetailedRun[];
}

export function comparisonPage(comparison: Comparison, runs: DetailedRun[]): Document {
  const { head, rest } = splitLead(comparisonDocument(comparison));
  const sides = [comparison.base, ...comparison.candidates].map(({ name, runs: ids }) => ({
    name,
    runs: runs.filter(({ record }) => ids.includes(record.id)),
  }));
  // A capacity is made of trials at many rates, so its lines make no curve.
  const drawn = sides.filter((side) => side.runs.length > 0 && !side.runs.some(({ record }) => record.capacity));
  const isChange = (block: Block): boolean =>
    block.kind === "diff" ||
    (block.kind === "list" ? block.title : block.kind === "text" ? block.text : "")?.startsWith("What changed") ===
      true;
  const curves = drawn.map(({ name, runs: own }) => ({
    name,
    latency: own.reduce(
      (all, { histograms }) => all.add(Distribution.decode(histograms.total.latency)),
      new Distribution(),
    ),
  }));
  const note = `Each side's repeats are merged.${missingNote(sides.flatMap((side) => side.runs.map(({ record }) => record)))}`;
  const [names, ...details] = rest;
  return [
    ...head,
    names!,
    ...section("What changed", details.filter(isChange)),
    ...section("How far it moved", [...changePlots(comparison), ...repeatPlot(drawn)]),
    ...section("Latency", [...percentilePlot(curves, note), ...timePlot(drawn, note)]),
    ...section(
      "Stages",
      stageBars(
        drawn.map(({ name, runs: own }) => ({
          name: own.length > 1 ? `${name}, last run` : name,
          stages: own.at(-1)!.record.stages?.total ?? [],
        })),
      ),
    ),
    ...section(
      "Figures",
      details.filter((block) => !isChange(block)),
    ),
  ];
}

/** Each gated figure as a multiple of the base's, on a log scale so that half and double look as large. */
function changePlots({ base, candidates }: Comparison): Plot[] {
  return candidates.flatMap(({ name, figures }) => {
    const gated = withoutEchoes(figures).filter(
      (figure) => figure.gated && figure.base && figure.candidate && figure.interval,
    );
    const shown = gated
      .toSorted((a, b) => Number(a.verdict === "no-change") - Number(b.verdict === "no-change"))
      .slice(0, MOST_CHANGES);
    const points = shown.map(
      ({ phase, metric, base: from, candidate: to, interval, verdict }, row): Point => ({
        x: to! / from!,
        y: -row,
        xInterval: [interval!.low / from!, interval!.high / from!],
        label: `${phase} ${metricNamed(metric)?.label ?? metric} ${formatShare(from!, to!)}`,
        tone: TONES[verdict],
      }),
    );
    if (points.length === 0) return [];
    const reach =
      1.1 *
      Math.max(
        1.5,
        ...points.flatMap(({ xInterval }) => xInterval!.filter((end) => end > 0).flatMap((end) => [end, 1 / end])),
      );
    const tick = Number((reach ** 0.7).toPrecision(reach < 5 ? 2 : 1));
    const ticks = [
      { at: 1 / tick, label: `÷${tick}` },
      { at: 1, label: "same" },
      { at: tick, label: `×${tick}` },
    ];
    return {
      kind: "plot",
      title: `${name} against ${base.name}`,
      note: `The figures that decide the verdict, with their intervals${shown.length < gated.length ? `: ${shown.length} of ${gated.length}` : ""}. Red is a regression, green an improvement and amber inconclusive.`,
      x: { label: "", scale: "log", range: [1 / reach, reach], ticks },
      y: { label: "", range: [0.5 - points.length, 0.9], ticks: [] },
      traces: [{ name: "", style: "points", points }],
    };
  });
}

function repeatPlot(sides: Side[]): Plot[] {
  const traces = sides.map(({ name, runs }) => ({
    name,
    style: "points" as const,
    points: runs.flatMap(({ record }) =>
      record.repeats.map(({ total: { latencyMs } }) => ({ x: latencyMs.p50 ?? Number.NaN, y: latencyMs.p99 })),
    ),
  }));
  if (traces.every(({ points }) => points.length < 2)) return [];
  return [
    {
      kind: "plot",
      title: "Each repeat",
      x: { label: "P50, ms", scale: "log" },
      y: { label: "P99, ms", scale: "log" },
      traces,
    },
  ];
}

function timePlot(sides: Side[], note: string): Plot[] {
  const stretches = sides.map(({ runs }) => runs.flatMap(({ record, timeline }) => stretchesOf(record, timeline())));
  const time = new TimeAxis(stretches.flat(), "overlaid");
  const [first] = time.stretches;
  if (!first) return [];
  const traces = sides.map(({ name }, side) => quantileTrace(name, 0.99, time, latencyColumns(time, stretches[side])));
  const marks = spanMarks(sides[0]!.runs[0]!.record, time, [first]);
  return [
    { kind: "plot", title: "P99 over time", note, x: time.axis, y: { label: "ms", scale: "log" }, traces, marks },
  ];
}

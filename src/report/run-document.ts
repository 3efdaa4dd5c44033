import { hasBacklog } from "../record/load-shape.js";
import type { LoadFigures, RunRecord } from "../record/run-record.js";
import type { ProcessSetup, Setup } from "../record/setup.js";
import { formatCount, formatMs, plural } from "../record/units.js";
import { channelNote, findingBlocks, routeTables, stageBlocks } from "./diagnosis-blocks.js";
import type { Block, Document, Table } from "./document.js";
import { faultNotes, faultTable } from "./fault-blocks.js";
import { hostBlocks } from "./host-blocks.js";
import { incidentNotes, worstStreams } from "./incident-blocks.js";
import { probeBlocks } from "./probe-blocks.js";
import { trendBlocks } from "./trend-blocks.js";

const TONES = { pass: "good", fail: "bad", inconclusive: "unsure" } as const;

type Column = [heading: string, cell: (figures: LoadFigures) => string];

export function runDocument(record: RunRecord): Document {
  const repeats = record.repeats.length > 1 ? `, ${record.repeats.length} repeats merged` : "";
  const notes = [...notesOn(record), ...faultNotes(record), ...incidentNotes(record)];
  const scheduled = { ...record, phases: record.phases.slice(hasBacklog(record.setup.workload) ? 1 : 0) };
  const word = record.verdict.toUpperCase() + (record.partial ? " (partial run)" : "");
  return [
    { kind: "heading", text: `${record.scenario}: ${describeSetup(record.setup)}${repeats}` },
    byPhase(record, "Latency, ms", [
      ["lines", (figures) => formatCount(figures.written)],
      ["lines/s", (figures) => formatCount(figures.linesPerSecond)],
      ["P50", (figures) => formatMs(figures.latencyMs.p50)],
      ["P99", (figures) => formatMs(figures.latencyMs.p99)],
      ["max", (figures) => formatMs(figures.latencyMs.max)],
      ["lost", (figures) => formatCount(figures.lost)],
      ["duplicates", (figures) => formatCount(figures.duplicates)],
    ]),
    ...hostBlocks(record),
    ...stageBlocks(record),
    ...faultTable(record),
    ...worstStreams(record),
    ...routeTables(record),
    ...trendBlocks(record),
    ...probeBlocks(record),
    byPhase(scheduled, "The harness itself: lines/s written, and its lag in ms", [
      ["target", ({ harness }) => formatCount(harness.targetPerSecond)],
      ["achieved", ({ harness }) => formatCount(harness.achievedPerSecond)],
      ["generator P99", ({ harness }) => formatMs(harness.generatorLagMs.p99)],
      ["max", ({ harness }) => formatMs(harness.generatorLagMs.max)],
      ["reader P99", ({ harness }) => formatMs(harness.readerLagMs.p99)],
      ["max", ({ harness }) => formatMs(harness.readerLagMs.max)],
    ]),
    ...(notes.length > 0 ? [{ kind: "list", title: "Also seen", items: notes } satisfies Block] : []),
    ...channelNote(record),
    ...thresholdTable(record),
    { kind: "verdict", tone: TONES[record.verdict], word, reasons: record.reasons },
    ...findingBlocks(record),
  ];
}

export function describeProcess({ name, version, java, container }: ProcessSetup): string {
  return [name, version, java && `on JDK ${java.version}`, container && `in ${container.image}`]
    .filter(Boolean)
    .join(" ");
}

export function describeSetup({ pipeline, kafka }: Pick<Setup, "pipeline" | "kafka">): string {
  const broker = kafka.started
    ? `Kafka ${kafka.version ?? `in ${kafka.container?.image}`}`
    : "an existing Kafka cluster";
  return [...pipeline.map(describeProcess), broker].join(", ");
}

function byPhase({ phases, total }: RunRecord, title: string, columns: Column[]): Table {
  const row = (name: string, figures: LoadFigures): string[] => [name, ...columns.map(([, cell]) => cell(figures))];
  return {
    kind: "table",
    title,
    columns: ["phase", ...columns.map(([heading]) => heading)],
    textColumns: 1,
    rows: [...phases.map((phase) => row(phase.warmup ? `(${phase.name})` : phase.name, phase)), row("total", total)],
  };
}

function thresholdTable({ thresholds }: RunRecord): Table[] {
  if (thresholds.length === 0) return [];
  const rows = thresholds.map(({ text, verdict, actual }) => [text, verdict, actual]);
  return [{ kind: "table", columns: ["threshold", "result", "measured"], textColumns: 2, rows }];
}

/** The counts that are usually zero, over every phase. */
function notesOn({ phases, repeats }: RunRecord): string[] {
  const sum = <T>(items: T[], of: (item: T) => number): number => items.reduce((total, item) => total + of(item), 0);
  const counts: [count: number, noun: string, note: string][] = [
    [sum(phases, (phase) => phase.pending), "line", "pending: outstanding at the end, not proven lost"],
    [sum(phases, (phase) => phase.reordered), "line", "out of order"],
    [sum(phases, (phase) => phase.damaged), "marker", "damaged: cut or changed on the way"],
    [sum(phases, (phase) => phase.negative), "line", "with a negative latency"],
    [sum(phases, (phase) => phase.filtered), "line", "written for the pipeline to filter out"],
    [sum(repeats, (repeat) => repeat.unfilteredLines), "line", "delivered that should have been filtered out"],
    [sum(repeats, (repeat) => repeat.foreignRecords), "record", "of other runs or producers, ignored"],
  ];
  return counts.filter(([count]) => count > 0).map(([count, noun, note]) => `${plural(count, noun)} ${note}`);
}

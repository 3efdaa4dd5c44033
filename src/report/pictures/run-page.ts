import { Distribution } from "../../record/distribution.js";
import type { RunRecord } from "../../record/run-record.js";
import { describeLabels, describeMachine } from "../../record/run-summary.js";
import { formatBytes, formatCount, formatDuration, formatMs } from "../../record/units.js";
import { findingBlocks } from "../diagnosis-blocks.js";
import { type Block, type Document, section, type Tone } from "../document.js";
import { describeProcess, describeSetup, runDocument } from "../run-document.js";
import type { DetailedRun } from "../subject.js";
import { routeBars, stageBars } from "./breakdown.js";
import { flowPlots } from "./flow.js";
import { heatmapOf, latencyColumns, missingNote, percentilePlot, quantileTrace } from "./latency.js";
import { splitLead } from "./lead.js";
import { momentMarks, spanMarks } from "./marks.js";
import { probePlots } from "./probes.js";
import { stretchesOf, TimeAxis } from "./time-axis.js";

const MOST_CURVES = 8;

/** `alsoFirst` goes beside the run's own verdict. */
export function runPage(run: DetailedRun, alsoFirst: Block[] = []): Document {
  const { record } = run;
  const { head, rest } = splitLead(runDocument({ ...record, findings: [] }));
  const { overTime, moreProbes } = timeBlocks(run);
  const { stages } = record;
  const measured = (stages?.phases ?? []).filter((_, index) => !record.phases[index]?.warmup);
  return [
    ...head,
    ...alsoFirst,
    ...allFindings(record),
    tilesOf(record),
    ...section("Over time", overTime),
    ...section("More probes", moreProbes, true),
    ...section("Percentiles", curvesOf(run)),
    ...section(
      "Stages",
      stageBars([
        { name: measured.length > 1 ? "total" : "", stages: stages?.total ?? [] },
        ...(measured.length > 1 ? measured : []),
      ]),
    ),
    ...section("Streams and partitions", routeBars(record)),
    ...section("Figures", rest),
    ...section("What was measured", setupBlocks(record), true),
  ];
}

/** Worded as on the terminal, which has room for only the first few. */
function allFindings(record: RunRecord): Block[] {
  const findings = (record.findings ?? [])
    .flatMap((finding) => findingBlocks({ ...record, findings: [finding] }))
    .flatMap((block) => (block.kind === "findings" ? block.findings : []));
  return findings.length > 0 ? [{ kind: "findings", title: "Findings", findings }] : [];
}

function tilesOf({ total, phases }: RunRecord): Block {
  const { latencyMs, linesPerSecond } = total;
  const counted = (label: "lost" | "pending" | "duplicates", tone: Tone) => {
    const count = phases.reduce((all, phase) => all + phase[label], 0);
    return count > 0 || label !== "pending" ? [{ label, value: formatCount(count), ...(count > 0 && { tone }) }] : [];
  };
  return {
    kind: "tiles",
    tiles: [
      { label: "P50", value: formatMs(latencyMs.p50), unit: "ms" },
      { label: "P99", value: formatMs(latencyMs.p99), unit: "ms" },
      { label: "max", value: formatMs(latencyMs.max), unit: "ms" },
      { label: "lines/s", value: formatCount(linesPerSecond) },
      ...counted("lost", "bad"),
      ...counted("pending", "bad"),
      ...counted("duplicates", "unsure"),
    ],
  };
}

function timeBlocks({ record, timeline }: DetailedRun): { overTime: Block[]; moreProbes: Block[] } {
  const time = new TimeAxis(stretchesOf(record, timeline()), "end to end");
  if (time.stretches.length === 0) {
    return { overTime: [{ kind: "text", text: "No timeline is stored for this run." }], moreProbes: [] };
  }
  const [spans, columns] = [spanMarks(record, time), latencyColumns(time)];
  const latency = (): Block[] => [
    {
      kind: "plot",
      title: "Latency",
      note: `Each point is of the lines created in ${formatDuration(1000 * time.stepSeconds)}.${missingNote([record])}`,
      x: time.axis,
      y: { label: "ms", scale: "log" },
      traces: [
        quantileTrace("P50", 0.5, time, columns),
        quantileTrace("P99", 0.99, time, columns),
        // Dashed, since it often lies on P99.
        { ...quantileTrace("max", 1, time, columns), style: "dashed" },
      ],
      marks: [...spans, ...momentMarks(time)],
    },
    heatmapOf(time, columns, spans),
  ];
  const { foremost, rest } = probePlots(record, time, spans);
  const none: Block = { kind: "text", text: "No line arrived." };
  return {
    overTime: [...(columns.some(Boolean) ? latency() : [none]), ...flowPlots(time, spans), ...foremost],
    moreProbes: rest,
  };
}

function curvesOf({ record, histograms }: DetailedRun): Block[] {
  const phases = record.phases.flatMap(({ name, warmup }, index) =>
    warmup ? [] : { name, ...histograms.phases[index] },
  );
  const curves = [
    { name: "total", ...histograms.total },
    ...(phases.length > 1 && phases.length < MOST_CURVES ? phases : []),
  ];
  return percentilePlot(
    curves.flatMap(({ name, latency }) => (latency ? { name, latency: Distribution.decode(latency) } : [])),
    `Warm-up is left out.${missingNote([record])}`,
  );
}

function setupBlocks({ id, startedAt, finishedAt, labels, setup }: RunRecord): Block[] {
  const { machine, kafka, pipeline, workload, git, versions } = setup;
  const facts = [
    ["run", id],
    ["time", `${startedAt}, for ${formatDuration(Date.parse(finishedAt) - Date.parse(startedAt))}`],
    ["labels", describeLabels(labels)],
    ["load", `into ${workload.into}; streams: ${workload.streams}, bytes a line: ${workload.lineBytes}`],
    ...pipeline.map((process) => ["pipeline", [describeProcess(process), ...process.javaOptions].join(" ")]),
    [
      "Kafka",
      `${describeSetup({ pipeline: [], kafka })}; nodes: ${kafka.nodes}, partitions: ${kafka.partitions}, replicas: ${kafka.replicas}`,
    ],
    ["machine", `${describeMachine(machine)}, ${formatBytes(machine.memoryBytes)}, ${machine.os} ${machine.kernel}`],
    ["commit", git ? `${git.commit.slice(0, 12)}${git.dirty ? ", with changes" : ""}` : ""],
    ["harness", `Tailmark ${versions.tailmark} on Node ${versions.node}`],
  ];
  return [
    { kind: "list", items: facts.filter(([, value]) => value).map((fact) => fact.join(": ")) },
    ...pipeline.flatMap(({ configs }) => configs.map(({ name, text }): Block => ({ kind: "file", title: name, text }))),
  ];
}

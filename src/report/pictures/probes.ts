import { mean } from "../../analysis/statistics.js";
import { CUSTOM, PROBE_SERIES, type ProbeKind, splitSeries } from "../../record/probe.js";
import type { RunRecord } from "../../record/run-record.js";
import type { Block, Mark, Plot, Trace } from "../document.js";
import { largest, type TimeAxis } from "./time-axis.js";

/** These are shown beside the latency, as are the user's own. The others are a click away. */
const FOREMOST = ["cpu", "memory", "heapAfterGc", "channelFill", "producerLatency", "groupCatchUp"];
const MOST_TRACES = 4;
const MOST_CHARTS = 60;
/** A probe that reads every few seconds still draws a line. The heap after GC is read only when there is one. */
const BRIDGED = 5;
/** A reading is of the time before it. */
const BEFORE_US = 500_000;

const KINDS = new Map<string, ProbeKind>(Object.entries(PROBE_SERIES));

/** One chart for each kind of series, with a line for each of its instances. */
export function probePlots(
  { repeats }: RunRecord,
  time: TimeAxis,
  marks: Mark[],
): { foremost: Block[]; rest: Block[] } {
  const described = new Map(repeats.flatMap(({ probes }) => Object.entries(probes?.series ?? {})));
  const charts = new Map<string, string[]>([...KINDS.keys()].map((kind) => [kind, []]));
  for (const name of described.keys()) {
    const { kind } = splitSeries(name);
    const chart = KINDS.has(kind) ? kind : name;
    charts.getOrInsert(chart, []).push(name);
  }
  const blocks = { foremost: pausePlot(time, marks) as Block[], rest: [] as Block[] };
  const [idle, undrawn]: [string[], string[]] = [[], []];
  for (const [chart, names] of charts) {
    const kind = KINDS.get(chart);
    const traces = names.map((name) => traceOf(name, kind, time)).filter(({ points }) => points.length > 0);
    if (traces.length === 0) continue;
    if (traces.length === 1) traces[0]!.style = "area";
    const { label, unit } = kind ?? described.get(chart)!;
    const plot: Plot = {
      kind: "plot",
      small: true,
      title: kind ? label[0]!.toUpperCase() + label.slice(1) : label,
      x: time.axis,
      y: { label: unit },
      traces: traces.length > MOST_TRACES ? traces.sort((a, b) => peakOf(b) - peakOf(a)).slice(0, MOST_TRACES) : traces,
      marks,
      ...(traces.length > MOST_TRACES && { note: `The ${MOST_TRACES} of ${traces.length} that went highest.` }),
    };
    if (traces.every(({ points }) => points.every(({ y }) => !y))) idle.push(label);
    else if (blocks.foremost.length + blocks.rest.length >= MOST_CHARTS) undrawn.push(label);
    else blocks[FOREMOST.includes(chart) || splitSeries(chart).kind === CUSTOM ? "foremost" : "rest"].push(plot);
  }
  if (idle.length > 0) blocks.rest.push({ kind: "text", text: `Zero throughout: ${idle.join(", ")}.` });
  if (undrawn.length > 0) blocks.rest.push({ kind: "text", text: `Too many to draw: ${undrawn.join(", ")}.` });
  return blocks;
}

function peakOf({ points }: Trace): number {
  return largest(points.map(({ y }) => y ?? 0));
}

function traceOf(name: string, kind: ProbeKind | undefined, time: TimeAxis): Trace {
  const values = time.gather(
    (entry) => (entry.kind === "probe" ? { atUs: entry.atUs - BEFORE_US, value: entry.values[name] } : undefined),
    kind?.overTime === "max" ? largest : mean,
  );
  return {
    name: (kind && splitSeries(name).instance) ?? "",

    points: time.line(values, kind === PROBE_SERIES.heapAfterGc ? Number.POSITIVE_INFINITY : BRIDGED),
  };
}

function pausePlot(time: TimeAxis, marks: Mark[]): Plot[] {
  const traces = (["pipeline", "broker"] as const).flatMap((name): Trace[] => {
    const values = time.gather(
      (entry) =>
        entry.kind === "pause" && Boolean(entry.broker) === (name === "broker")
          ? { atUs: entry.atUs, value: entry.ms }
          : undefined,
      largest,
    );
    const points = time.line(values);
    return points.length > 0 ? [{ name, style: "points", points }] : [];
  });
  return traces.length > 0
    ? [{ kind: "plot", small: true, title: "Longest GC pause", x: time.axis, y: { label: "ms" }, traces, marks }]
    : [];
}

import { lowestUnheld } from "../analysis/capacity-search.js";
import type { Capacity, Saturation, Trial } from "../record/capacity.js";
import type { RunRecord } from "../record/run-record.js";
import { formatCount, formatMs } from "../record/units.js";
import type { Document, Plot, Point, Table, Tone } from "./document.js";
import { describeSetup } from "./run-document.js";

const TONES: Record<Trial["outcome"], Tone> = { held: "good", failed: "bad", unvouched: "unsure" };

const GAVE_OUT: Record<Exclude<Saturation["by"], "ceiling">, string> = {
  pipeline: "The pipeline gave out",
  broker: "The broker gave out",
  machine: "This machine, and not the pipeline alone, gave out",
  harness: "The harness, and not the pipeline, gave out",
};

export function capacityDocument({ scenario, setup, verdict }: RunRecord, capacity: Capacity): Document {
  const trials = capacity.trials.toSorted((a, b) => a.linesPerSecond - b.linesPerSecond);
  const word =
    capacity.linesPerSecond === null
      ? verdict === "fail"
        ? "NO CAPACITY"
        : "INCONCLUSIVE"
      : `CAPACITY: ${formatCapacity(capacity)}`;
  return [
    { kind: "heading", text: `${scenario}: capacity of ${describeSetup(setup)}` },
    { kind: "text", text: `What must hold: ${setup.workload.capacityAt}.` },
    trialTable(trials, capacity.trials),
    curve(trials),
    {
      kind: "verdict",
      tone: verdict === "pass" ? "good" : verdict === "fail" ? "bad" : "unsure",
      word,
      reasons: describeCapacity(capacity),
    },
  ];
}

export function formatCapacity({ linesPerSecond, megabytesPerSecond, atLeast }: Capacity): string {
  if (linesPerSecond === null) return "none";
  return `${atLeast ? "at least " : ""}${formatCount(linesPerSecond)} lines/s, ${megabytesPerSecond} MB/s`;
}

export function describeCapacity({ linesPerSecond, saturated: { by, evidence }, trials }: Capacity): string[] {
  if (by === "ceiling") return ["The highest rate allowed held. Raise --max-rate to look further."];
  const { linesPerSecond: limit, outcome } = lowestUnheld(trials)!;
  const rate = `${formatCount(limit)} lines/s`;
  if (linesPerSecond !== null) return [`${GAVE_OUT[by]} at ${rate}.`, ...evidence];
  return [
    outcome === "failed"
      ? `Even the lowest rate, ${rate}, did not hold. Mend the pipeline, ease the thresholds, or lower --min-rate.`
      : `The harness could not vouch even for the lowest rate, ${rate}.`,
    ...evidence,
  ];
}

export function describeTrial(trial: Trial): string {
  const { linesPerSecond, latencyMs, reasons } = trial;
  const detail = reasons[0] ?? `P99 was ${formatMs(latencyMs?.p99 ?? null)} ms.`;
  return `${formatCount(linesPerSecond)} lines/s: ${outcomeOf(trial)}. ${detail}`;
}

function outcomeOf({ outcome, isLong }: Trial): string {
  return isLong ? (outcome === "held" ? "confirmed" : `${outcome} when longer`) : outcome;
}

function trialTable(byRate: Trial[], inOrder: Trial[]): Table {
  return {
    kind: "table",
    title: "Latency in ms, against the rate",
    columns: ["outcome", "lines/s", "served", "P50", "P99", "max", "cores", "machine", "trial"],
    textColumns: 1,
    rows: byRate.map((trial) => [
      outcomeOf(trial),
      formatCount(trial.linesPerSecond),
      trial.servedPerSecond === undefined ? "" : formatCount(trial.servedPerSecond),
      ...(["p50", "p99", "max"] as const).map((name) => formatMs(trial.latencyMs?.[name] ?? null)),
      trial.cores?.toFixed(2) ?? "-",
      trial.machineBusy === undefined ? "-" : `${formatCount(trial.machineBusy)}%`,
      String(inOrder.indexOf(trial) + 1),
    ]),
  };
}

function curve(trials: Trial[]): Plot {
  const points = (name: "p50" | "p99"): Point[] =>
    trials.map(({ linesPerSecond, latencyMs, outcome }) => ({
      x: linesPerSecond,
      y: latencyMs?.[name] ?? null,
      tone: TONES[outcome],
    }));
  return {
    kind: "plot",
    title: "Latency against the rate",
    note: "Where a trial failed, its latency is that of the lines that had arrived, and would have gone on rising.",
    x: { label: "lines/s", scale: "log" },
    y: { label: "latency, ms", scale: "log" },
    traces: [
      { name: "P50", points: points("p50") },
      { name: "P99", points: points("p99") },
    ],
  };
}

import type { Figures, LatencyMs } from "./run-record.js";

/** A named figure, shared by everything that judges, compares or exports runs. */
export interface Metric {
  /** As written in a threshold. */
  name: string;
  label: string;
  unit: "ms" | "lines" | "lines/s";
  better: "lower" | "higher";
  /** Set for the latencies that are a rank among the lines. */
  quantile?: number;
  of(figures: Figures): number | null;
}

function latency(name: keyof LatencyMs, label: string, quantile?: number): Metric {
  return { name, label, unit: "ms", better: "lower", quantile, of: (figures) => figures.latencyMs[name] };
}

function count(name: "lost" | "duplicates" | "reordered" | "damaged"): Metric {
  return { name, label: name, unit: "lines", better: "lower", of: (figures) => figures[name] };
}

export const METRICS: readonly Metric[] = [
  latency("p50", "P50", 0.5),
  latency("p95", "P95", 0.95),
  latency("p99", "P99", 0.99),
  latency("p999", "P99.9", 0.999),
  latency("max", "max", 1),
  latency("mean", "mean"),
  { name: "rate", label: "rate", unit: "lines/s", better: "higher", of: (figures) => figures.linesPerSecond },
  { name: "capacity", label: "capacity", unit: "lines/s", better: "higher", of: ({ capacity }) => capacity ?? null },
  count("lost"),
  count("duplicates"),
  count("reordered"),
  count("damaged"),
];

export function metricNamed(name: string): Metric | undefined {
  return METRICS.find((metric) => metric.name === name);
}

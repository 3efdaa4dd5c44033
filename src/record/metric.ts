import {
  CUSTOM,
  PROBE_SERIES,
  PROBE_TOTALS,
  type ProbeUnit,
  probeKind,
  probeLabel,
  seriesName,
  splitSeries,
} from "./probe.js";
import type { Figures, LatencyMs, LoadFigures } from "./run-record.js";

/** A named figure, shared by everything that judges, compares or exports runs. */
export interface Metric {
  /** As written in a threshold. */
  name: string;
  label: string;
  unit: "lines" | "lines/s" | ProbeUnit;
  better: "lower" | "higher";
  /** Set for the latencies that are a rank among the lines. */
  quantile?: number;
  /** Set for a side metric, which a run may lack. */
  isProbe?: true;
  /** A change up to this size never matters. */
  floor?: number;
  of(figures: Figures & Pick<LoadFigures, "probes">): number | null;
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

function probe(name: string): Metric {
  const { unit = "", better = "lower" } = probeKind(name) ?? {};
  return { name, label: probeLabel(name), unit, better, isProbe: true, of: ({ probes }) => probes?.[name] ?? null };
}

export const PROBE_METRICS: readonly Metric[] = Object.keys({ ...PROBE_TOTALS, ...PROBE_SERIES }).map(probe);

const BY_NAME = new Map([...METRICS, ...PROBE_METRICS].map((metric) => [metric.name.toLowerCase(), metric]));

export const METRIC_NAMES: readonly string[] = [...BY_NAME.values()].map(({ name }) => name);

/** In any letter case, but for the instance of a probe's figure, as in `channelFill:c1` or `custom:queue`. */
export function metricNamed(name: string): Metric | undefined {
  const { kind, instance } = splitSeries(name);
  const metric = BY_NAME.get(kind.toLowerCase());
  if (instance === undefined) return metric;
  if (!instance || !(metric?.isProbe || kind.toLowerCase() === CUSTOM)) return undefined;
  return probe(seriesName(metric?.name ?? CUSTOM, instance));
}

export function isLatency({ unit, isProbe }: Metric): boolean {
  return unit === "ms" && !isProbe;
}

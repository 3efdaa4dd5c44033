import { type Metric, metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import { formatShare } from "../record/units.js";
import { CPU_PER_LINE, DEFAULT_RULES, FLOOR_CORES, type Rules } from "./rules.js";
import { figuresIn } from "./sides.js";

const SHOWN = [CPU_PER_LINE, "memory", "gcPause"];

interface Figure {
  gated: boolean;
  metric: string;
  base: number | null;
  candidate: number | null;
  verdict: string;
}

/** With the default gate, CPU per line can fail a comparison, but the lack of it cannot. Asked for alone, it can. */
function isByDefault(metric: string, { gate }: Rules): boolean {
  return metric === CPU_PER_LINE && DEFAULT_RULES.gate.every((name) => gate.includes(name));
}

/** The side metrics that a comparison has in one phase: those that were asked for, and the usual ones that a run has. */
export function probeMetricsIn(runs: RunRecord[], phase: string, rules: Rules): Metric[] {
  const figures = runs.flatMap((run) => figuresIn(run, phase) ?? []);
  return [...new Set([...SHOWN, ...rules.gate])].flatMap((name) => {
    const metric = metricNamed(name);
    if (!metric?.isProbe) return [];
    const isAsked = rules.gate.includes(name) && !isByDefault(name, rules);
    if (!isAsked && figures.every((each) => metric.of(each) === null)) return [];
    const linesPerSecond = figures[0]?.linesPerSecond;
    return name === CPU_PER_LINE && linesPerSecond
      ? { ...metric, floor: (1e6 * FLOOR_CORES) / linesPerSecond }
      : metric;
  });
}

/**
 * Runs from before there were probes have no CPU, and in short runs a JVM's compiling makes it too noisy to rule a
 * change out. Neither holds back a verdict on latency, unless the rise that was seen is itself beyond the tolerance.
 */
export function isExcused({ gated, metric, base, candidate, verdict }: Figure, rules: Rules): boolean {
  if (!gated || verdict !== "inconclusive" || !isByDefault(metric, rules)) return false;
  return base === null || candidate === null || candidate <= base * (1 + Math.max(rules.tolerance, rules.minEffect));
}

export function cpuNote([figure]: Figure[]): string[] {
  if (!figure) return [];
  const { base, candidate } = figure;
  return [
    base === null || candidate === null
      ? "CPU per line had no say, since it was not probed in every repeat."
      : `CPU per line had no say: it moved by ${formatShare(base, candidate)}, and is too noisy to tell. More or longer repeats would.`,
  ];
}

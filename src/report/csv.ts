import { stringify } from "csv-stringify/sync";
import type { Comparison } from "../analysis/comparison.js";
import { TOTAL } from "../analysis/sides.js";
import { METRICS, type Metric, metricNamed, PROBE_METRICS } from "../record/metric.js";
import { CUSTOM, type ProbeFigures, splitSeries } from "../record/probe.js";
import { describeLabels, type RunSummary, summarise } from "../record/run-summary.js";
import { experimentRows, type Row } from "./experiment-rows.js";
import type { Subject } from "./subject.js";

const SUFFIXES: Partial<Record<Metric["unit"], string>> = {
  ...{ ms: "_ms", s: "_s", "lines/s": "_per_second", "/s": "_per_second", "%": "_percent" },
  ...{ cores: "_cores", bytes: "_bytes", MB: "_mb", "MB/s": "_mb_per_second" },
};
const COLUMNS = [...METRICS, ...PROBE_METRICS];

export function renderCsv(subject: Subject): string {
  const rows =
    experimentRows(subject) ??
    (subject.kind === "comparison"
      ? comparisonRows(subject.comparison)
      : runRows(subject.kind === "runs" ? subject.runs.map(summarise) : subject.history.runs));
  // A label that starts with "=" must not run when the file is opened in a spreadsheet.
  return stringify(rows, { escape_formulas: true });
}

/**
 * Labels share one column, as do the user's own probes, so that the columns are the same in every export and rows can
 * be appended to a sheet.
 */
function runRows(runs: RunSummary[]): Row[] {
  const head = [
    ...["run", "scenario", "started_at", "verdict", "partial", "pipeline", "version", "jdk", "kafka", "labels"],
    ...["machine", "commit", "repeats", "phase", "warmup", "target_per_second", "written", "delivered", "pending"],
    ...COLUMNS.map(({ name, unit }) => name.replace(/[A-Z]/g, "_$&").toLowerCase() + (SUFFIXES[unit] ?? "")),
    CUSTOM,
  ];
  const rows = runs.flatMap((run) => {
    const about: Row = [
      ...[run.id, run.scenario, run.startedAt, run.verdict, String(run.partial), run.pipeline, run.version, run.jdk],
      ...[run.kafka, describeLabels(run.labels), run.machine, run.commit, run.repeats],
    ];
    return [...run.phases, { ...run.total, name: TOTAL, warmup: false }].map((phase) => [
      ...about,
      ...[phase.name, String(phase.warmup), rounded(phase.harness.targetPerSecond)],
      ...[phase.written, phase.delivered, phase.pending],
      ...COLUMNS.map((metric) => rounded(metric.of(phase))),
      describeCustom(phase.probes),
    ]);
  });
  return [head, ...rows];
}

function describeCustom(figures: ProbeFigures = {}): string {
  const own = Object.entries(figures).flatMap(([name, value]) => {
    const { kind, instance } = splitSeries(name);
    return kind === CUSTOM ? [[instance, String(value)]] : [];
  });
  return describeLabels(Object.fromEntries(own));
}

function comparisonRows({ scenario, base, candidates }: Comparison): Row[] {
  const head = [
    ...["scenario", "base", "candidate", "comparison_verdict", "phase", "metric", "unit", "base_value"],
    ...["candidate_value", "change_percent", "low_percent", "high_percent", "noise", "gated", "verdict"],
  ];
  const rows = candidates.flatMap(({ name, verdict, figures }) =>
    figures.map((figure): Row => {
      const percent = (value: number | null = null): number | null =>
        figure.base && value !== null ? rounded((100 * (value - figure.base)) / Math.abs(figure.base)) : null;
      return [
        ...[scenario, base.name, name, verdict, figure.phase, figure.metric, metricNamed(figure.metric)!.unit],
        ...[rounded(figure.base), rounded(figure.candidate), percent(figure.candidate)],
        ...[percent(figure.interval?.low), percent(figure.interval?.high), figure.interval?.noise ?? null],
        ...[String(figure.gated), figure.verdict],
      ];
    }),
  );
  return [head, ...rows];
}

/** To the microsecond, for a latency. */
function rounded(value: number | null): number | null {
  return value === null ? null : Math.round(value * 1000) / 1000;
}

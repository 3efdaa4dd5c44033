import { suggest } from "../failure/nearest.js";
import { METRICS, type Metric, metricNamed } from "../record/metric.js";
import type { Phase } from "../record/setup.js";
import type { Operator, Threshold } from "../record/threshold.js";
import { parseDurationMs, parseNumber } from "./quantities.js";

const SHAPE = /^([^<>=≤≥]+)(<=|>=|==|[<>=≤≥])([^<>=≤≥]+)$/;
const OPERATORS: Record<string, Operator> = { "=": "==", "≤": "<=", "≥": ">=" };

/** Other spellings, among them the names of the run record's own fields. */
const ALIASES = new Map([
  ["linespersecond", "rate"],
  ["loss", "lost"],
  ["median", "p50"],
]);

export function parseThreshold(text: string, phases: readonly Phase[]): Threshold {
  const [, subject, sign, amount] = SHAPE.exec(text)?.map((part) => part.trim()) ?? [];
  if (!subject || !sign || !amount) {
    throw new Error(`"${text}" is not a threshold. Write it as "p99 < 500ms" or "burst.lost <= 0.1%".`);
  }
  const path = subject.replace(/p99\.9$/i, "p999");
  const dot = path.lastIndexOf(".");
  const metricName = path.slice(dot + 1).toLowerCase();
  const metric = metricNamed(ALIASES.get(metricName) ?? metricName);
  if (!metric) {
    const names = METRICS.map(({ name }) => name);
    throw new Error(`Unknown figure "${path.slice(dot + 1)}". ${suggest(metricName, names)}`);
  }
  const phase = dot < 0 ? undefined : phaseNamed(path.slice(0, dot), phases);
  if (phase?.warmup && metric.unit === "ms") {
    throw new Error(`"${phase.name}" is a warm-up phase, and latency is never judged there. Name another phase.`);
  }
  if (phase && metric.unit === "ms" && phase.fromRate + phase.toRate === 0) {
    throw new Error(`"${phase.name}" writes no lines, so it has no latency. Name another phase.`);
  }
  const operator = OPERATORS[sign] ?? (sign as Operator);
  return { text: text.trim(), phase: phase?.name, metric: metric.name, operator, ...limitOf(amount, metric) };
}

function phaseNamed(name: string, phases: readonly Phase[]): Phase | undefined {
  if (name.toLowerCase() === "total") return undefined;
  const phase = phases.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (phase) return phase;
  const names = phases.map((each) => each.name);
  throw new Error(`Unknown phase "${name}". ${suggest(name, names)}`);
}

function limitOf(amount: string, { unit }: Metric): Pick<Threshold, "limit" | "percent"> {
  if (unit === "ms") return { limit: parseDurationMs(amount), percent: false };
  return { limit: parseNumber(amount.replace(/%$|(lines)?\/s$|lines$/i, "")), percent: amount.endsWith("%") };
}

import { suggest } from "../failure/nearest.js";
import { isLatency, METRIC_NAMES, type Metric, metricNamed } from "../record/metric.js";
import type { Phase } from "../record/setup.js";
import type { Operator, Threshold, WindowThreshold } from "../record/threshold.js";
import { formatDuration } from "../record/units.js";
import { parseBytes, parseDurationMs, parseNumber } from "./quantities.js";

const SHAPE = /^([^<>=≤≥]+)(<=|>=|==|[<>=≤≥])([^<>=≤≥]+)$/;
const OPERATORS: Record<string, Operator> = { "=": "==", "≤": "<=", "≥": ">=" };

/** Other spellings, among them the names of the run record's own fields. */
const ALIASES = new Map([
  ["linespersecond", "rate"],
  ["loss", "lost"],
  ["median", "p50"],
  ["fullgc", "fullGcPerMinute"],
]);

const ALARM = /^\s*(fail|stop)\s+if\s+(.*)$/is;
const SPAN = /\s(over|for)\s+(.+?)(?=\s+(?:over|for)\s|$)/gi;
const MULTIPLE = /^([\d.]+)\s*(?:[x×*]|times)\s*(?:the\s+)?(\S.*)$/i;
const ALARM_EXAMPLE = '"fail if p99 > 500ms for 5m"';
const WINDOW_MS = 10_000;

/** As a multiple's subject: the run that `--baseline` names, or without one the phase of this name. */
export const BASELINE = "baseline";

export function parseThreshold(text: string, phases: readonly Phase[]): Threshold {
  const [, verb, alarm] = ALARM.exec(text) ?? [];
  if (alarm !== undefined) return { ...parseAlarm(alarm, verb!.toLowerCase() === "stop", phases), text: text.trim() };
  if (
    text
      .split(/[<>=≤≥]/)
      .at(-1)!
      .search(SPAN) >= 0
  ) {
    throw new Error(`A threshold over windows says when to fail. Write it as ${ALARM_EXAMPLE}.`);
  }
  return parseCondition(text, phases);
}

/** What follows "fail if". It is stored as the condition that must hold, like any other threshold. */
function parseAlarm(text: string, stops: boolean, phases: readonly Phase[]): WindowThreshold {
  const spans = new Map(
    Array.from(text.matchAll(SPAN), ([, key, time]) => [key!.toLowerCase(), parseDurationMs(time!)]),
  );
  if (spans.size === 0) throw new Error(`needs a time, after for or over. Write it as ${ALARM_EXAMPLE}.`);
  if ([...spans.values()].some((spanMs) => spanMs === 0 || spanMs % 1000 !== 0)) {
    throw new Error("needs whole seconds after for and over.");
  }
  const condition = parseCondition(text.replace(SPAN, ""), phases);
  const { metric, operator, phase, times } = condition;
  if (metricNamed(metric)!.quantile === undefined || !operator.startsWith(">")) {
    throw new Error(`can only watch for a percentile or max above a limit, as in ${ALARM_EXAMPLE}.`);
  }
  const forMs = spans.get("for") ?? 0;
  const overMs = spans.get("over") ?? (forMs % WINDOW_MS === 0 && forMs >= 3 * WINDOW_MS ? WINDOW_MS : 1000);
  const watchedMs = phases
    .slice(phases.findIndex(({ name }) => name === times) + 1)
    .reduce((total, { name, warmup, durationMs }) => total + (warmup || name !== (phase ?? name) ? 0 : durationMs), 0);
  if (watchedMs === 0) throw new Error(`watches only what comes after "${times}", and nothing measured does.`);
  if (forMs > watchedMs) {
    throw new Error(`could never fail: it watches only ${formatDuration(watchedMs)}. Shorten its time, or run longer.`);
  }
  return { ...condition, operator: operator === ">" ? "<=" : "<", window: { overMs, forMs, stops } };
}

function parseCondition(text: string, phases: readonly Phase[]): Threshold {
  const [, subject, sign, amount] = SHAPE.exec(text)?.map((part) => part.trim()) ?? [];
  if (!subject || !sign || !amount) {
    throw new Error(`"${text}" is not a threshold. Write it as "p99 < 500ms" or "burst.lost <= 0.1%".`);
  }
  const path = subject.replace(/p99\.9$/i, "p999");
  // The instance of a probe's figure, after its colon, may have dots of its own.
  const dot = path.split(":", 1)[0]!.lastIndexOf(".");
  const metricName = path.slice(dot + 1);
  const metric = metricNamed(ALIASES.get(metricName.toLowerCase()) ?? metricName);
  if (!metric) throw new Error(`Unknown figure "${metricName}". ${suggest(metricName, METRIC_NAMES)}`);
  if (metric.name === "capacity")
    throw new Error("cannot judge capacity, which takes many runs. Use: tailmark capacity");
  const phase = dot < 0 ? undefined : phaseNamed(path.slice(0, dot), phases);
  if (phase?.warmup && isLatency(metric)) {
    throw new Error(`"${phase.name}" is a warm-up phase, and latency is never judged there. Name another phase.`);
  }
  if (phase && isLatency(metric) && phase.fromRate + phase.toRate === 0) {
    throw new Error(`"${phase.name}" writes no lines, so it has no latency. Name another phase.`);
  }
  const operator = OPERATORS[sign] ?? (sign as Operator);
  return { text: text.trim(), phase: phase?.name, metric: metric.name, operator, ...limitOf(amount, metric, phases) };
}

function phaseNamed(name: string, phases: readonly Phase[]): Phase | undefined {
  if (name.toLowerCase() === "total") return undefined;
  const phase = phases.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (phase) return phase;
  const names = phases.map((each) => each.name);
  throw new Error(`Unknown phase "${name}". ${suggest(name, names)}`);
}

function limitOf(
  amount: string,
  metric: Metric,
  phases: readonly Phase[],
): Pick<Threshold, "limit" | "percent" | "times"> {
  const [, factor, subject] = MULTIPLE.exec(amount) ?? [];
  if (factor && subject) {
    if (!isLatency(metric)) throw new Error("Only a latency can be a multiple of another. Give a number or a share.");
    const isStored = subject.toLowerCase() === BASELINE && !phases.some(({ name }) => name.toLowerCase() === BASELINE);
    const phase = isStored ? undefined : phaseNamed(subject, phases);
    if (!isStored && (!phase || phase.fromRate + phase.toRate === 0)) {
      throw new Error(`"${subject}" cannot set a limit. Name a phase that writes lines, or the baseline.`);
    }
    return { limit: parseNumber(factor), percent: false, times: phase?.name ?? BASELINE };
  }
  if (metric.isProbe) return { limit: probeLimit(amount, metric), percent: false };
  if (isLatency(metric)) return { limit: parseDurationMs(amount), percent: false };
  return { limit: parseNumber(amount.replace(/%$|(lines)?\/s$|lines$/i, "")), percent: amount.endsWith("%") };
}

/** A time or a size needs its unit. Any other may be written or left out. */
function probeLimit(amount: string, { unit }: Metric): number {
  if (amount === "0") return 0;
  if (unit === "ms" || unit === "s") return parseDurationMs(amount) / (unit === "s" ? 1000 : 1);
  if (unit === "bytes") return parseBytes(amount);
  const bare = amount.replace(new RegExp(`\\s*${unit.replace("MB", "").replace("cores", "cores?")}$`, "i"), "");
  if (!unit.startsWith("MB")) return parseNumber(bare);
  if (!/b$/i.test(bare)) throw new Error(`"${amount}" has no unit. Write ${bare}${unit}.`);
  return parseBytes(bare) / 1e6;
}

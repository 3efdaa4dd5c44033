import type { ChangeVerdict } from "../analysis/change.js";
import { DEFAULT_RULES, type Rules } from "../analysis/rules.js";
import { EXIT, Failure, messageOf } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { METRIC_NAMES, type Metric, metricNamed } from "../record/metric.js";
import { parseDurationMs } from "../scenario/quantities.js";
import type { RuleFlags } from "./flags.js";

export const COMPARISON_EXITS: Record<ChangeVerdict, number> = {
  regression: EXIT.fail,
  inconclusive: EXIT.inconclusive,
  improvement: EXIT.pass,
  "no-change": EXIT.pass,
};

export function rulesOf(flags: Partial<RuleFlags>): Rules {
  const read = <T>(flag: string, text: string | undefined, parse: (text: string) => T, usual: T): T =>
    text === undefined ? usual : parsed(flag, text, parse);
  const { gate, minEffect, tolerance, floorMs } = DEFAULT_RULES;
  const falseAlarms = read("--false-alarms", flags.falseAlarms, parseShare, DEFAULT_RULES.falseAlarms);
  if (falseAlarms < 0.000001 || falseAlarms > 0.5)
    throw new Failure("usage", "--false-alarms: choose from 0.0001% to 50%.");
  return {
    gate: read("--gate", flags.gate, (text) => parseMetrics(text).map(({ name }) => name), gate),
    minEffect: read("--min-effect", flags.minEffect, parseShare, minEffect),
    tolerance: read("--tolerance", flags.tolerance, parseShare, tolerance),
    floorMs: read("--floor", flags.floor, (text) => (text === "0" ? 0 : parseDurationMs(text)), floorMs),
    falseAlarms,
    acceptHardware: flags.acceptHardware ?? false,
  };
}

export function parsed<T>(flag: string, text: string, parse: (text: string) => T): T {
  try {
    return parse(text);
  } catch (error) {
    throw new Failure("usage", `${flag}: ${messageOf(error)}`);
  }
}

export function parseMetrics(text: string): Metric[] {
  const metrics = text.split(",").map((typed) => {
    const name = typed.trim().replace(/^p99\.9$/i, "p999");
    const metric = metricNamed(name);
    if (metric) return metric;
    throw new Error(`"${typed}" is not a metric. ${suggest(name, METRIC_NAMES)}`);
  });
  return [...new Map(metrics.map((metric) => [metric.name, metric])).values()];
}

/** The sign is required, since 0.1 could mean 10% or 0.1%. */
function parseShare(text: string): number {
  if (!/^(\d+(\.\d+)?\s*%|0)$/.test(text)) throw new Error(`"${text}" is not a percentage. Write it as 10%.`);
  return Number.parseFloat(text) / 100;
}

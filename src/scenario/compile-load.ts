import type { Phase, Workload } from "../record/setup.js";
import { formatCount, formatDuration } from "../record/units.js";
import { LIMITS } from "./limits.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import type { Source } from "./source.js";

export function compileWorkload({ load, kafka }: Scenario, source: Source): Workload {
  const phases = load.phases.map(({ name, rate, duration, warmup }, index): Phase => {
    const { from, to } = typeof rate === "number" ? { from: rate, to: rate } : rate;
    return {
      name: name ?? `phase-${index + 1}`,
      fromRate: from,
      toRate: to,
      durationMs: parseDurationMs(duration),
      warmup,
    };
  });
  checkPhases(phases, source);
  const ownPartitions = kafka.brokers ? undefined : (kafka.partitions ?? 1);
  const streams = (load.into === "kafka" ? ownPartitions : load.files) ?? load.weights?.length ?? 1;
  const weights = load.weights && source.attempt(["load", "weights"], () => wholeWeights(load.weights!, streams));
  const { into, lineBytes, seed, filtered } = load;
  return { into, streams, ...(weights && { weights }), lineBytes, seed, ...(filtered && { filtered }), phases };
}

function checkPhases(phases: Phase[], source: Source): void {
  const names = phases.map(({ name }) => name.toLowerCase());
  for (const [index, name] of names.entries()) {
    const path = ["load", "phases", index, "name"];
    if (name === "total") source.report(path, 'A phase cannot be called "total": that is the name of their sum.');
    if (names.indexOf(name) < index) source.report(path, `Another phase is called "${name}". Give each its own name.`);
  }
  const problem = (message: string): void => source.report(["load", "phases"], message);
  if (phases.every(({ warmup, fromRate, toRate }) => warmup || fromRate + toRate === 0)) {
    problem("has nothing to measure. Add a phase that is not warm-up and has a rate above 0.");
  }
  if (phases.reduce((total, { durationMs }) => total + durationMs, 0) > LIMITS.durationMs) {
    problem(`can last at most ${formatDuration(LIMITS.durationMs)} in all.`);
  }
  if (
    phases.reduce((lines, phase) => lines + ((phase.fromRate + phase.toRate) * phase.durationMs) / 2000, 0) >
    LIMITS.lines
  ) {
    problem(`can hold at most ${formatCount(LIMITS.lines)} lines in all.`);
  }
}

/** The smallest whole numbers in the same proportions. */
function wholeWeights(weights: number[], streams: number): number[] {
  if (weights.length !== streams || streams > LIMITS.streams || streams === 0) {
    throw new Error(
      `has ${weights.length} weights for ${streams} streams. Give one for each, up to ${LIMITS.streams}.`,
    );
  }
  const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
  const scaled = weights.map((weight) => Math.round(weight * 1e6));
  const divisor = scaled.reduce(gcd);
  const whole = scaled.map((weight) => weight / divisor);
  if (whole.reduce((sum, weight) => sum + weight) > LIMITS.weights) {
    throw new Error(`are too fine. As whole numbers they can add up to at most ${formatCount(LIMITS.weights)}.`);
  }
  return whole;
}

import { dirname } from "node:path";
import type { RateSteps } from "../record/load-shape.js";
import type { Phase } from "../record/setup.js";
import { formatCount } from "../record/units.js";
import { LIMITS } from "./limits.js";
import { parseDurationMs } from "./quantities.js";
import { readRateCsv } from "./rate-csv.js";
import type { Scenario } from "./schema.js";
import type { Source } from "./source.js";
import { userPath } from "./user-path.js";

type Given = Scenario["load"]["phases"][number];
type Rate = Pick<Phase, "fromRate" | "toRate" | "steps">;

/** The rate of the phase at `index`: steady, a ramp, or the steps of bursts or of a recording. */
export function compileRate({ rate, bursts }: Given, durationMs: number, index: number, source: Source): Rate {
  const path = ["load", "phases", index];
  if (bursts && typeof rate !== "number") source.report([...path, "bursts"], "need a steady rate between them.", "key");
  if (typeof rate === "object" && "from" in rate) return { fromRate: rate.from, toRate: rate.to };
  if (typeof rate === "number" && !bursts) return { fromRate: rate, toRate: rate };
  const steps =
    typeof rate === "number"
      ? source.attempt([...path, "bursts"], () => burstSteps(rate, bursts!, durationMs))
      : source.attempt([...path, "rate", "csv"], () => recordedSteps(rate, durationMs, dirname(source.path)));
  const mean = steps ? meanRate(steps, durationMs) : 1;
  return { fromRate: mean, toRate: mean, steps };
}

/** A burst ends each period, so that even the first one meets a pipeline that has had the usual rate. */
function burstSteps(rate: number, bursts: NonNullable<Given["bursts"]>, durationMs: number): RateSteps {
  const everyMs = parseDurationMs(bursts.every);
  const calmMs = everyMs - parseDurationMs(bursts.for);
  if (calmMs <= 0) throw new Error('leave no time between them. Make "for" shorter than "every".');
  if (calmMs >= durationMs) throw new Error('never come: the phase ends before the first. Shorten "every".');
  if (rate + bursts.rate === 0) throw new Error("have a rate of 0, as the phase has. Remove them.");
  return { untilMs: [calmMs, everyMs], rates: [rate, bursts.rate] };
}

/** The recording is fitted to the phase. Each row's rate holds until the next row, and the last as long as the one before. */
function recordedSteps(
  { csv, column, scale = 1 }: Extract<Given["rate"], { csv: string }>,
  durationMs: number,
  baseDir: string,
): RateSteps {
  const path = userPath(baseDir, csv);
  const { times, rates: recorded } = readRateCsv(path, column);
  const ends = [...times.slice(1), 2 * times.at(-1)! - times.at(-2)!].map((time) => time - times[0]!);
  const rates = recorded.map((rate) => Number((rate * scale).toPrecision(12)));
  const peak = rates.reduce((most, rate) => Math.max(most, rate));
  if (peak === 0) throw new Error(`Every rate in ${path} is 0.`);
  if (peak > LIMITS.rate) {
    const limit = `and the limit is ${formatCount(LIMITS.rate)}`;
    throw new Error(`${path} reaches ${formatCount(peak)} lines/s, ${limit}. Set a scale below 1.`);
  }
  return { untilMs: ends.map((end) => Math.round((end / ends.at(-1)!) * durationMs * 1000) / 1000), rates };
}

function meanRate({ untilMs, rates }: RateSteps, durationMs: number): number {
  const periodMs = untilMs.at(-1)!;
  const areaUpTo = (endMs: number): number =>
    rates.reduce(
      (area, rate, step) => area + rate * Math.max(0, Math.min(endMs, untilMs[step]!) - (untilMs[step - 1] ?? 0)),
      0,
    );
  const rounds = Math.floor(durationMs / periodMs);
  return Number(
    ((rounds * areaUpTo(periodMs) + areaUpTo(durationMs - rounds * periodMs)) / durationMs).toPrecision(12),
  );
}

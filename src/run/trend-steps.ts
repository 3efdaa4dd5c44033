import { creepOf } from "../analysis/trend.js";
import { phaseStartsUs } from "../load/schedule.js";
import { Distribution } from "../record/distribution.js";
import type { Phase } from "../record/setup.js";
import type { Trend } from "../record/trend.js";

const SHORTEST_PHASE_MS = 120_000;
const FIRST_STEP_SECONDS = 4;
const MOST_STEPS = 96;

/** Latency over the longest measured phase at one rate. Steps double in length, so a year takes what an hour does. */
export class TrendSteps {
  private steps: (Distribution | undefined)[] = [];
  private stepSeconds = FIRST_STEP_SECONDS;

  private constructor(
    private readonly phase: Phase,
    private readonly firstSecond: number,
  ) {}

  /** Nothing for a run with no such phase: across a change of rate, a change of latency is no creep. */
  static of(phases: readonly Phase[]): TrendSteps | undefined {
    const [phase] = phases
      .filter(({ warmup, steps, fromRate, toRate }) => !warmup && !steps && fromRate === toRate && fromRate > 0)
      .sort((a, b) => b.durationMs - a.durationMs);
    if (!phase || phase.durationMs < SHORTEST_PHASE_MS) return undefined;
    return new TrendSteps(phase, Math.ceil(phaseStartsUs(phases)[phases.indexOf(phase)]! / 1e6));
  }

  record(second: number, latencyUs: number, count: number): void {
    const elapsed = second - this.firstSecond;
    if (elapsed < 0 || elapsed >= this.phase.durationMs / 1000) return;
    while (elapsed >= this.stepSeconds * MOST_STEPS) this.double();
    const step = Math.floor(elapsed / this.stepSeconds);
    this.steps[step] ??= new Distribution(2);
    this.steps[step].record(latencyUs, count);
  }

  /** The last step is left out: it is short, or its slowest lines are still to come. */
  trend(): Trend {
    const stepMs = this.stepSeconds * 1000;
    const summaries = Array.from(this.steps.slice(0, -1), (step) => step?.summary());
    const p50Ms = summaries.map((summary) => summary?.p50 ?? null);
    const p99Ms = summaries.map((summary) => summary?.p99 ?? null);
    const creeps = [creepOf("p50", p50Ms, stepMs), creepOf("p99", p99Ms, stepMs)].flatMap((creep) => creep ?? []);
    return { phase: this.phase.name, stepMs, p50Ms, p99Ms, creeps };
  }

  private double(): void {
    const { steps } = this;
    this.steps = Array.from({ length: Math.ceil(steps.length / 2) }, (_, pair) => {
      const [first, second] = [steps[2 * pair], steps[2 * pair + 1]];
      return first && second ? first.add(second) : (first ?? second);
    });
    this.stepSeconds *= 2;
  }
}

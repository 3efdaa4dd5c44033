import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { formatDuration } from "../record/units.js";
import { measureRepeat } from "../run/repeat.js";
import { type Rig, startRig } from "../run/rig.js";
import { BUNDLED_DIR } from "../scenario/bundled.js";
import { loadPlan } from "../scenario/compile.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import { type FinishedRun, maskedFailure, type RunOptions, runPlan } from "./run.js";
import { secretsOf } from "./secrets.js";

/** On two cores a broker spends its first minute compiling. A short experiment waits for only part of that. */
const WARMING = { share: 0.5, mostMs: 60_000 };

/** For estimates: a drain, a new topic and a pipeline's start. */
export const BETWEEN_RUNS_MS = 4000;

/**
 * Runs plan after plan on one broker, so that only the topic and the pipeline are renewed. Where the plans need
 * different brokers, each run gets a new one: a kept broker would be warmer for some plans than for others.
 */
export class KeptRig implements AsyncDisposable {
  private readonly isKept: boolean;
  private rig: Rig | undefined;

  constructor(
    plans: readonly Plan[],
    private readonly expectedMs: number,
  ) {
    const needs = ({ kafka, probes }: Plan): unknown => [kafka, probes.builtIn, probes.jvm];
    this.isKept = plans.every((plan) => plan.kafka.kind === "own" && isDeepStrictEqual(needs(plan), needs(plans[0]!)));
  }

  async run(plan: Plan, options: RunOptions): Promise<FinishedRun> {
    if (this.rig?.broken.aborted) await this[Symbol.asyncDispose]();
    if (this.isKept && !this.rig) {
      this.rig = await startRig(plan, options).catch((error: unknown) => {
        throw maskedFailure(error, secretsOf(plan));
      });
      await warm(this.rig, Math.min(WARMING.mostMs, Math.ceil(WARMING.share * this.expectedMs)), options);
    }
    const run = await runPlan(plan, { ...options, rig: this.rig });
    // A broker that was stopped or killed is colder than it was.
    if (plan.faults.some(({ action }) => action.kind === "broker")) await this[Symbol.asyncDispose]();
    return run;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { rig } = this;
    this.rig = undefined;
    await rig?.[Symbol.asyncDispose]();
  }
}

/** Or whichever plan came first would meet a slower broker than the rest. */
async function warm(rig: Rig, durationMs: number, startup: Startup): Promise<void> {
  startup.note(`Warming the broker up, for ${formatDuration(durationMs)}.`);
  const load = `load.phases=[{ rate: 10000, duration: ${durationMs}ms }]`;
  const plan = loadPlan(join(BUNDLED_DIR, "kafka.yaml"), [load, "thresholds=", "drain.quiet=2s"]);
  await measureRepeat(plan, rig, startup, { prepared() {}, append() {}, async everySecond() {} });
  startup.signal.throwIfAborted();
}

import { isDeepStrictEqual } from "node:util";
import { type Rig, startRig } from "../run/rig.js";
import type { Plan } from "../scenario/plan.js";
import { type FinishedRun, maskedFailure, type RunOptions, runPlan } from "./run.js";
import { secretsOf } from "./secrets.js";
import { warmBroker } from "./warm-broker.js";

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
      await warmBroker(this.rig, this.expectedMs, options);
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

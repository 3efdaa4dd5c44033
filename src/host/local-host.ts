import { join } from "node:path";
import { type Anchor, steerableClock } from "../clock/clock.js";
import { Failure, messageOf } from "../failure/failure.js";
import type { GeneratorApi, GeneratorEvent, GeneratorSettings } from "../load/generator-thread.js";
import type { Writings } from "../measure/writings.js";
import { describeRotation, hasBacklog, workloadOfHost } from "../record/load-shape.js";
import type { ConfigFile, JavaRuntime } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";
import type { Disruption } from "../scenario/plan-faults.js";
import type { Startup } from "../stack/jars.js";
import { createScratch } from "../stack/scratch.js";
import { startThread, type Thread } from "../thread/thread.js";
import type { Assignment, Host, HostEvent, Prepared } from "./host.js";
import { HostProbes } from "./host-probes.js";
import { openInput } from "./input.js";
import { Pipeline } from "./pipeline.js";

const GENERATOR = new URL("../load/generator-thread.js", import.meta.url);

/** This machine, for one repeat. */
export class LocalHost implements Host {
  private readonly owned = new AsyncDisposableStack();
  private readonly pipeline: Pipeline;
  private probeClock: ReturnType<typeof steerableClock> | undefined;
  private probes!: HostProbes;
  private generator!: Thread<GeneratorApi>;

  constructor(
    private readonly plan: Plan,
    private readonly startup: Startup,
    private readonly emit: (event: HostEvent) => void,
  ) {
    this.pipeline = new Pipeline(startup, (cause) => this.fail(cause));
  }

  async prepare(assignment: Assignment): Promise<Prepared> {
    const { owned, plan } = this;
    const { markerId, anchor, brokers, topic, host = 0 } = assignment;
    const scratch = owned.use(createScratch());
    const { target, values } = owned.use(openInput(plan, assignment, scratch.dir));
    const settings: GeneratorSettings = {
      workload: workloadOfHost(plan.workload, host),
      firstStream: host * plan.workload.streams,
      sample: plan.input.sample,
      target,
      markerId,
      anchor,
    };
    this.generator = owned.use(
      startThread<GeneratorApi, GeneratorEvent>(GENERATOR, settings, {
        onEvent: this.emit,
        onFailure: ({ message }) => this.fail(message),
      }),
    );
    if (plan.workload.rotation) this.startup.note(`Log files rotate ${describeRotation(plan.workload.rotation)}.`);
    if (hasBacklog(plan.workload)) await this.writeBacklog();
    const clientProperties = plan.kafka.kind === "existing" ? plan.kafka.clientProperties : undefined;
    const shared = { ...values, brokers, topic, clientProperties };
    const pipeline = owned.use(this.pipeline);
    this.probeClock = steerableClock(anchor);
    this.probes = owned.use(new HostProbes(plan, this.startup, this.probeClock.clock, this.emit));
    const prepared = await pipeline.start(plan.pipeline, shared, join(scratch.dir, "pipeline"), this.probes);
    this.probes.surroundings(assignment.access);
    return prepared;
  }

  jvms(): Promise<Record<string, JavaRuntime>> {
    return this.probes.jvms();
  }

  async sampleThreads(): Promise<void> {
    this.probes.sampleThreads();
  }

  probe(streams: number[]): Promise<void> {
    return this.generator.api.probe(streams).catch((error: unknown) => this.fail(messageOf(error)));
  }

  async start(atUs: number): Promise<void> {
    this.probes.start(atUs);
    if (!this.pipeline.checkRefusals()) await this.generator.api.start(atUs);
  }

  /** Corrects the clock that stamps the lines. */
  steer(anchor: Anchor): void {
    this.probeClock?.steer(anchor);
    // A generator that has crashed has said so already.
    this.generator?.api.steer(anchor).catch(() => {});
  }

  writings(): Promise<Writings> {
    return this.generator.api.writings();
  }

  stop(): Promise<void> {
    return this.generator.api.stop();
  }

  finish(): Promise<void> {
    return this.generator.api.finish();
  }

  disrupt(processes: string[], how: Disruption): Promise<string | undefined> {
    return this.pipeline.disrupt(processes, how);
  }

  restore(processes: string[], how: Disruption): Promise<void> {
    return this.pipeline.restore(processes, how);
  }

  async logs(): Promise<ConfigFile[]> {
    return this.pipeline.logs();
  }

  async complaints(): Promise<string> {
    return this.pipeline.complaints();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.owned.disposeAsync();
  }

  private async writeBacklog(): Promise<void> {
    const { note, signal } = this.startup;
    note("Writing the backlog.");
    const broke = (error: unknown): never => {
      throw new Failure("broken", messageOf(error));
    };
    while (await this.generator.api.writeBacklog().catch(broke)) signal.throwIfAborted();
  }

  private fail(cause: string): void {
    this.emit({ kind: "failed", cause });
  }
}

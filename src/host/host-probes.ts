import { readFileSync } from "node:fs";
import type { Clock } from "../clock/clock.js";
import type { Access } from "../kafka/access.js";
import { endpointProbe } from "../probes/endpoint.js";
import { GcLog } from "../probes/gc-log.js";
import { machineProbe } from "../probes/machine.js";
import { Poller } from "../probes/poller.js";
import type { ProbeEvent } from "../probes/probe.js";
import { ProcessTree } from "../probes/process-tree.js";
import { roundTripProbe } from "../probes/round-trip.js";
import { type Usage, usageProbe } from "../probes/usage.js";
import type { JavaRuntime, ProcessSetup } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";
import { isExternal, type ProcessSpec } from "../scenario/plan-pipeline.js";
import type { Startup } from "../stack/jars.js";
import type { Launch } from "../stack/launch.js";
import { type Service, startService } from "../stack/service.js";
import { type Instrumented, instrument } from "./instrumented.js";
import { runningJava } from "./running-java.js";

/** All that is probed from the pipeline's own machine, for one repeat. */
export class HostProbes implements Disposable {
  private readonly poller: Poller;
  private readonly closed = new AbortController();
  private readonly started: ({ spec: ProcessSpec; service: Service } & Partial<Instrumented>)[] = [];

  constructor(
    private readonly plan: Pick<Plan, "probes" | "pipeline">,
    private readonly startup: Startup,
    private readonly clock: Clock,
    private readonly emit: (event: ProbeEvent) => void,
  ) {
    this.poller = new Poller(clock, emit);
  }

  /** Starts a process of the pipeline, and follows it. */
  async launch(spec: ProcessSpec, setup: ProcessSetup, launch: Launch, workDir: string): Promise<Service> {
    const { builtIn, jvm } = this.plan.probes;
    const instrumented = jvm ? await instrument(spec, setup, launch, workDir, this.startup) : undefined;
    const service = await startService(instrumented?.launch ?? launch);
    const instance = this.instanceOf(spec);
    if (builtIn) this.poller.add(usageProbe(spec.name, "pipeline", instance, () => service.usage()));
    this.poller.add(...(instrumented?.probes(service, instance) ?? []));
    this.started.push({ spec, service, ...instrumented });
    return service;
  }

  /** Follows what we did not start. `access` is the pipeline's own way to the brokers. */
  surroundings(access: Access): void {
    const { builtIn, endpoints, gcLog, pidFile } = this.plan.probes;
    if (builtIn) this.poller.add(machineProbe(), roundTripProbe(access));
    this.poller.add(...endpoints.map(endpointProbe));
    const external = this.plan.pipeline.find(isExternal);
    if (!external) return;
    const instance = this.instanceOf(external);
    if (gcLog) this.poller.add(new GcLog(gcLog, { process: external.name, instance }));
    if (pidFile) this.poller.add(usageProbe(external.name, "pipeline", instance, usageByPidFile(pidFile)));
  }

  /** Of the processes that a script or an entrypoint started, by name. It is asked with probes off too. */
  async jvms(): Promise<Record<string, JavaRuntime>> {
    const jvms: Record<string, JavaRuntime> = {};
    for (const { spec, service, agent } of this.started.filter(({ spec }) => spec.command[0] !== "{{java}}")) {
      const running = await runningJava(spec, service, agent);
      if (running) jvms[spec.name] = running;
      else if (spec.jvm?.home) {
        const cause = "no JVM was seen, so nothing shows that it runs on pipeline.java";
        this.emit({ kind: "unread", probe: `JDK of ${spec.name}`, atUs: this.clock(), cause });
      }
    }
    return jvms;
  }

  start(atUs: number): void {
    this.poller.alignTo(atUs);
  }

  sampleThreads(): void {
    for (const { sampler } of this.started) {
      void sampler?.sample(this.closed.signal).then((stacks) => this.emit({ kind: "stacks", stacks }));
    }
  }

  [Symbol.dispose](): void {
    this.closed.abort();
    this.poller[Symbol.dispose]();
    for (const { sampler } of this.started) sampler?.close();
  }

  private instanceOf({ name }: ProcessSpec): string | undefined {
    return this.plan.pipeline.length > 1 ? name : undefined;
  }
}

/** The file is read each time, since the process may be restarted. */
function usageByPidFile(path: string): () => Usage {
  let tree: ProcessTree | undefined;
  return () => {
    const pid = Number(readFileSync(path, "utf8").trim());
    if (!Number.isInteger(pid) || pid < 1) throw new Error(`${path} does not hold a process id`);
    if (tree?.root !== pid) tree = new ProcessTree(pid);
    const usage = tree.usage();
    if (usage.memoryBytes === 0) throw new Error(`there is no process ${pid} on this machine`);
    return usage;
  };
}

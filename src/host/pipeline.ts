import { join } from "node:path";
import { messageOf } from "../failure/failure.js";
import type { ConfigFile } from "../record/setup.js";
import type { Disruption } from "../scenario/plan-faults.js";
import type { ProcessSpec } from "../scenario/plan-pipeline.js";
import { disrupt, restore } from "../stack/disrupt.js";
import type { Startup } from "../stack/jars.js";
import type { Launch } from "../stack/launch.js";
import { prepareProcess, type SharedValues } from "../stack/pipeline-process.js";
import { runToEnd } from "../stack/run-to-end.js";
import type { Service } from "../stack/service.js";
import type { Prepared } from "./host.js";
import type { HostProbes } from "./host-probes.js";
import { openLinks } from "./links.js";

const REFUSAL_CHECK_MS = 1000;
const HOOK_LIMIT_MS = 5 * 60_000;

/** A plan's notes are the same in every repeat, and are shown once. */
const announced = new WeakSet<ProcessSpec>();

/** The processes under test on this machine, for one repeat. `fail` hears of any that exits or drops a component. */
export class Pipeline implements AsyncDisposable {
  private readonly owned = new AsyncDisposableStack();
  private readonly running: { spec: ProcessSpec; service: Service }[] = [];
  /** Their config has been accepted once. What they log as they stop and recover is the fault's doing. */
  private readonly restarted = new Set<Service>();

  constructor(
    private readonly startup: Startup,
    private readonly fail: (cause: string) => void,
  ) {}

  async start(specs: readonly ProcessSpec[], shared: SharedValues, dir: string, probes: HostProbes): Promise<Prepared> {
    const { owned, startup } = this;
    const prepared: Prepared = { pipeline: [], files: [] };
    for (const spec of specs.filter((each) => !announced.has(each))) {
      announced.add(spec);
      for (const note of spec.notes) startup.note(note);
    }
    const { values } = owned.use(await openLinks(specs, shared));
    for (const spec of specs) {
      const { setup, rendered, launch, hooks } = await prepareProcess(
        spec,
        shared,
        join(dir, spec.name),
        startup,
        values,
      );
      prepared.pipeline.push(setup);
      prepared.files.push(...rendered.map(({ name, text }) => ({ name: join("configs", spec.name, name), text })));
      owned.defer(() => this.runAfter(spec, hooks.after));
      for (const hook of hooks.before) await runHook(hook, `before ${spec.name}`, startup.signal);
      if (!launch) continue;
      startup.note(`Starting ${[spec.name, setup.version].join(" ").trim()}.`);
      const service = owned.use(await probes.launch(spec, setup, launch, join(dir, spec.name)));
      service.onCrash(({ code, description }) => {
        const remedy = code === 0 ? "It must stay in the foreground until it is stopped." : "Mend that, and run again.";
        this.fail(`The pipeline (${spec.name}) ${description}.${service.log.quote()}\n${remedy}`);
      });
      if (spec.refusals.length > 0) service.log.watchFor(new RegExp(spec.refusals.map(({ line }) => line).join("|")));
      owned.use(service.log.keepBounded());
      this.running.push({ spec, service });
    }
    const check = setInterval(() => this.checkRefusals(), REFUSAL_CHECK_MS);
    owned.defer(() => clearInterval(check));
    return prepared;
  }

  /** A shipper may drop a broken component and stay up, and what is left is not what the user meant to measure. */
  checkRefusals(): boolean {
    for (const { spec, service } of this.running) {
      const sighted = this.restarted.has(service) ? undefined : service.log.sighting();
      const refusal = sighted && spec.refusals.find(({ line }) => new RegExp(line).test(sighted));
      if (!refusal) continue;
      this.fail(`The pipeline (${spec.name}) refused part of its config.${service.log.quote()}\n${refusal.remedy}`);
      return true;
    }
    return false;
  }

  disrupt(names: readonly string[], how: Disruption): Promise<string | undefined> {
    const services = this.servicesOf(names);
    this.checkRefusals();
    if (how !== "pause") for (const service of services) this.restarted.add(service);
    return disrupt(services, how);
  }

  restore(names: readonly string[], how: Disruption): Promise<void> {
    return restore(this.servicesOf(names), how);
  }

  logs(): ConfigFile[] {
    return this.running.map(({ spec, service }) => ({
      name: join("logs", `${spec.name}.log`),
      text: service.log.excerpt(),
    }));
  }

  complaints(): string {
    return this.running.map(({ service }) => service.log.quote()).join("");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.owned.disposeAsync();
  }

  private servicesOf(names: readonly string[]): Service[] {
    return this.running.filter(({ spec }) => names.includes(spec.name)).map(({ service }) => service);
  }

  /** They tidy up, so each runs however the repeat ended, and one that fails does not cost the measurement. */
  private async runAfter({ name }: ProcessSpec, hooks: Launch[]): Promise<void> {
    for (const hook of hooks) {
      await runHook(hook, `after ${name}`, new AbortController().signal).catch((error: unknown) =>
        this.startup.note(messageOf(error)),
      );
    }
  }
}

function runHook(hook: Launch, when: string, signal: AbortSignal): Promise<void> {
  return runToEnd(hook, { signal, limitMs: HOOK_LIMIT_MS, failed: `The command ${when} (${hook.command[0]}) failed` });
}

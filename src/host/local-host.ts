import { join } from "node:path";
import { messageOf } from "../failure/failure.js";
import type { GeneratorApi, GeneratorEvent, GeneratorSettings } from "../load/generator-thread.js";
import type { Writings } from "../measure/writings.js";
import type { ConfigFile } from "../record/setup.js";
import type { Plan, ProcessSpec } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import { Owned } from "../stack/owned.js";
import { prepareProcess } from "../stack/pipeline-process.js";
import { createScratch } from "../stack/scratch.js";
import { type Service, startService } from "../stack/service.js";
import { startThread, type Thread } from "../thread/thread.js";
import type { Assignment, Host, HostEvent, Prepared } from "./host.js";
import { createLogFiles } from "./log-files.js";

const GENERATOR = new URL("../load/generator-thread.js", import.meta.url);
const REFUSAL_CHECK_MS = 1000;

/** This machine, for one repeat. */
export class LocalHost implements Host {
  private readonly owned = new Owned();
  private readonly running: { spec: ProcessSpec; service: Service }[] = [];
  private generator!: Thread<GeneratorApi>;

  constructor(
    private readonly plan: Plan,
    private readonly startup: Startup,
    private readonly emit: (event: HostEvent) => void,
  ) {}

  async prepare({ markerId, anchor, brokers, topic }: Assignment): Promise<Prepared> {
    const { owned, plan, startup } = this;
    const scratch = owned.use(createScratch());
    const logDir = plan.files.dir ?? join(scratch.dir, "logs");
    const { paths } = owned.use(createLogFiles(logDir, plan.files.names));
    const settings: GeneratorSettings = { workload: plan.workload, paths, markerId, anchor };
    this.generator = owned.use(
      startThread<GeneratorApi, GeneratorEvent>(GENERATOR, settings, {
        onEvent: this.emit,
        onFailure: ({ message }) => this.fail(message),
      }),
    );

    const shared = { logDir, logGlob: join(logDir, plan.files.glob), logRegex: plan.files.regex, brokers, topic };
    const prepared: Prepared = { pipeline: [], files: [] };
    for (const spec of plan.pipeline) {
      const workDir = join(scratch.dir, "pipeline", spec.name);
      const { setup, rendered, launch } = await prepareProcess(spec, shared, workDir, startup);
      prepared.pipeline.push(setup);
      prepared.files.push(...rendered.map(({ name, text }) => ({ name: join("configs", spec.name, name), text })));
      if (!launch) continue;
      startup.note(`Starting ${[spec.name, spec.version].join(" ").trim()}.`);
      const service = owned.use(await startService(launch));
      service.onCrash(({ code, description }) => {
        const remedy = code === 0 ? "It must stay in the foreground until it is stopped." : "Mend that, and run again.";
        this.fail(`The pipeline (${spec.name}) ${description}.${service.log.quote()}\n${remedy}`);
      });
      this.running.push({ spec, service });
    }
    const check = setInterval(() => this.checkRefusals(), REFUSAL_CHECK_MS);
    owned.defer(() => clearInterval(check));
    return prepared;
  }

  probe(streams: number[]): Promise<void> {
    return this.generator.api.probe(streams).catch((error: unknown) => this.fail(messageOf(error)));
  }

  async start(atUs: number): Promise<void> {
    if (!this.checkRefusals()) await this.generator.api.start(atUs);
  }

  writings(): Promise<Writings> {
    return this.generator.api.writings();
  }

  stop(): Promise<void> {
    return this.generator.api.stop();
  }

  async logs(): Promise<ConfigFile[]> {
    return this.running.map(({ spec, service }) => ({
      name: join("logs", `${spec.name}.log`),
      text: service.log.excerpt(),
    }));
  }

  async complaints(): Promise<string> {
    return this.running.map(({ service }) => service.log.quote()).join("");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.owned.disposeAsync();
  }

  /** A shipper may drop a broken component and stay up, and what is left is not what the user meant to measure. */
  private checkRefusals(): boolean {
    const refusing = this.running.find(
      ({ spec, service }) =>
        spec.refusals.length > 0 && new RegExp(spec.refusals.join("|")).test(service.log.excerpt()),
    );
    if (!refusing) return false;
    const { spec, service } = refusing;
    this.fail(
      `The pipeline (${spec.name}) refused part of its config.${service.log.quote()}\nMend the config, and run again.`,
    );
    return true;
  }

  private fail(cause: string): void {
    this.emit({ kind: "failed", cause });
  }
}

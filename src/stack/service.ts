import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "../probes/usage.js";
import type { Exit, Launch, Life, Runner } from "./launch.js";
import { processRunner } from "./process-runner.js";
import { ServiceLog } from "./service-log.js";

/** A started process or container, with everything that it starts. */
export class Service implements AsyncDisposable {
  readonly log: ServiceLog;
  private life!: Life;
  private state: "running" | "paused" | "stopped" = "stopped";
  private readonly crashListeners: ((exit: Exit) => void)[] = [];
  private crash: Exit | undefined;
  private cpuSeconds = 0;
  private earlierCpuSeconds = 0;

  constructor(
    private readonly runner: Runner,
    private readonly launch: Launch,
  ) {
    this.log = new ServiceLog(launch.logPath);
  }

  get exited(): Promise<Exit> {
    return this.life.exited;
  }

  /** Calls back if it ends, or has ended, without having been stopped. */
  onCrash(listener: (exit: Exit) => void): void {
    if (this.crash) listener(this.crash);
    else this.crashListeners.push(listener);
  }

  /** Also after `stop`, with the files that it had. */
  async start(): Promise<void> {
    const life = await this.runner.begin();
    this.life = life;
    this.earlierCpuSeconds = this.cpuSeconds;
    this.state = "running";
    void life.exited.then((exit) => {
      if (this.life !== life || this.state === "stopped") return;
      this.crash = exit;
      for (const listener of this.crashListeners) listener(exit);
    });
  }

  /** CPU runs on from one life to the next, so that a restart costs what it cost. */
  async usage(): Promise<Usage> {
    const { life, earlierCpuSeconds } = this;
    const usage = await (async () => life.usage())().catch((error: unknown) => {
      if (this.state !== "stopped" || this.cpuSeconds === 0) throw error;
      return { cpuSeconds: 0, memoryBytes: 0 };
    });
    this.cpuSeconds = Math.max(this.cpuSeconds, earlierCpuSeconds + usage.cpuSeconds);
    return { ...usage, cpuSeconds: this.cpuSeconds };
  }

  java(): string | undefined {
    return this.life.java();
  }

  async pause(): Promise<void> {
    await this.life.send("SIGSTOP");
    this.state = "paused";
  }

  async resume(): Promise<void> {
    if (this.state !== "paused") return;
    this.state = "running";
    await this.life.send("SIGCONT");
  }

  /** Asks it to end, and kills it after `graceMs`; with 0, kills it at once. */
  async stop(graceMs: number): Promise<void> {
    if (!this.life) return;
    await this.resume().catch(() => {});
    this.state = "stopped";
    if (graceMs > 0) {
      await this.life.send("SIGTERM");
      await Promise.race([this.exited, sleep(graceMs, undefined, { ref: false })]);
    }
    await this.life.send("SIGKILL");
    await this.exited;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _runner = this.runner;
    await this.stop(this.launch.stopGraceMs ?? 0);
  }
}

export async function startService(launch: Launch): Promise<Service> {
  const { container } = launch;
  // Testcontainers is large, so it is loaded only by a run that has a container.
  const runner = container
    ? (await import("./container-runner.js")).containerRunner(launch, container)
    : processRunner(launch);
  const service = new Service(runner, launch);
  try {
    await service.start();
  } catch (error) {
    await service[Symbol.asyncDispose]();
    throw error;
  }
  return service;
}

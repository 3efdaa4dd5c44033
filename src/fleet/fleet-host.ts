import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Anchor } from "../clock/clock.js";
import type { Assignment, Host, HostEvent, Prepared } from "../host/host.js";
import type { SecondWritings } from "../measure/second-writings.js";
import { joinWritings, lagOf, type Writings } from "../measure/writings.js";
import type { HostRecord } from "../record/hosts.js";
import type { LatencyMs } from "../record/run-record.js";
import type { ConfigFile, JavaRuntime, ProcessSetup } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";
import type { Disruption } from "../scenario/plan-faults.js";
import { copyName } from "../stack/render.js";
import { pack } from "./assignment.js";
import type { Member } from "./member.js";
import type { Answer, Argument, Method, SentEvent } from "./messages.js";
import { FleetReadings } from "./readings.js";

const REPORT_MS = 250;
/** While the run goes on, a host that is slow to answer must not hold up the others. */
const PASSING_MS = 500;

interface Standing {
  member: Member;
  written: number;
  atUs: number;
  isFinished: boolean;
  writings?: Writings;
  lagMs?: LatencyMs;
}

/** Many hosts as one, for one repeat. Each has the scenario's streams, numbered on from those of the host before. */
export class FleetHost implements Host {
  private readonly hosts: Standing[];
  private readonly seconds: SecondWritings[] = [];
  private reporting: NodeJS.Timeout | undefined;
  private readings: FleetReadings | undefined;
  private isStopped = false;

  constructor(
    private readonly plan: Plan,
    members: readonly Member[],
    private readonly musterAnchor: Anchor,
    private readonly signal: AbortSignal,
    private readonly emit: (event: HostEvent) => void,
  ) {
    this.hosts = members.map((member) => ({ member, written: 0, atUs: 0, isFinished: false }));
    for (const [index, { member }] of this.hosts.entries()) {
      member.clock = undefined;
      member.listener = { onEvent: (event) => this.hear(index, event), onGone: () => this.report() };
    }
    this.report();
  }

  async prepare(assignment: Assignment): Promise<Prepared> {
    const { plan, signal } = this;
    signal.throwIfAborted();
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const preparing = this.each("prepare", (index) => pack(plan, assignment, index, this.musterAnchor));
    const answers = await Promise.race([preparing, aborted]);
    const names = plan.pipeline.flatMap((spec) =>
      spec.configs
        .flatMap(({ name }) => [name, ...spec.share.files.map(({ n }) => copyName(name, n))])
        .map((name) => join("configs", spec.name, name)),
    );
    const prepared = answers.flatMap((answer) => answer ?? []);
    return {
      pipeline: distinct(prepared.flatMap(({ pipeline }) => pipeline)),
      files: named(names, prepared[0]?.files),
    };
  }

  async probe(streams: number[]): Promise<void> {
    const each = this.plan.workload.streams;
    const calls = this.hosts.flatMap(({ member }, index) => {
      const own = streams.filter((stream) => Math.floor(stream / each) === index).map((stream) => stream % each);
      return own.length > 0 ? member.call("probe", own) : [];
    });
    await Promise.all(calls);
  }

  /** Where the hosts differ, all that they run is named. */
  async jvms(): Promise<Record<string, JavaRuntime>> {
    const answers = await this.each("jvms", () => null);
    const jvms = this.plan.pipeline.flatMap(({ name }): [string, JavaRuntime][] => {
      const all = answers.flatMap((answer) => answer?.[name] ?? []);
      const kinds = (key: keyof JavaRuntime): string => [...new Set(all.map((each) => each[key]))].sort().join(" and ");
      return all.length > 0 ? [[name, { version: kinds("version"), vendor: kinds("vendor") }]] : [];
    });
    return Object.fromEntries(jvms);
  }

  async sampleThreads(): Promise<void> {
    void this.inPassing(this.each("sampleThreads", () => null));
  }

  async start(atUs: number): Promise<void> {
    this.readings = new FleetReadings(atUs, this.emit);
    for (const host of this.hosts) host.atUs = atUs;
    this.reporting = setInterval(() => this.report(), REPORT_MS);
    // One that hears of it late shows that as generator lag.
    await this.inPassing(this.each("start", () => atUs));
  }

  async writings(): Promise<Writings> {
    const { streams, phases } = this.plan.workload;
    const asking = this.hosts.map(async (host) => {
      const writings = await host.member.call("writings", null);
      if (writings?.streams.length === streams && writings.phases.length === phases.length) host.writings = writings;
      else if (writings) host.member.giveUp("sent counts that do not fit the scenario");
      if (this.isStopped && writings)
        host.lagMs = lagOf(writings.phases.filter((_, at) => !phases[at]?.warmup)).summary();
    });
    await (this.isStopped ? Promise.all(asking) : this.inPassing(Promise.all(asking)));
    this.report();
    const parts = this.hosts.map(({ member, writings }) => ({ writings, isGone: member.problem !== undefined }));
    return joinWritings(parts, phases.length, streams);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.each("stop", () => null);
  }

  async finish(): Promise<void> {
    await this.inPassing(this.each("finish", () => null));
  }

  async disrupt(processes: string[], how: Disruption): Promise<string | undefined> {
    const details = await this.each("disrupt", () => this.faultOf(processes, how));
    return [...new Set(details.filter(Boolean))].join(" ") || undefined;
  }

  async restore(processes: string[], how: Disruption): Promise<void> {
    await this.each("restore", () => this.faultOf(processes, how));
  }

  async logs(): Promise<ConfigFile[]> {
    const names = this.plan.pipeline.map(({ name }) => join("logs", `${name}.log`));
    return (await this.each("logs", () => null)).flatMap((files, index) =>
      named(names, files).map(({ name, text }) => ({ name: name.replace(/\.log$/, `-host-${index + 1}.log`), text })),
    );
  }

  async complaints(): Promise<string> {
    const quotes = await this.each("complaints", () => null);
    const first = quotes.findIndex(Boolean);
    return first < 0 ? "" : `\nOn ${this.hosts[first]!.member.name}:${quotes[first]}`;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.reporting);
    for (const { member } of this.hosts) member.listener = undefined;
    await this.each("release", () => null).catch(() => {});
  }

  private each<M extends Method>(
    method: M,
    argumentOf: (index: number) => Argument<M>,
  ): Promise<(Answer<M> | undefined)[]> {
    return Promise.all(this.hosts.map(({ member }, index) => member.call(method, argumentOf(index))));
  }

  private async inPassing(calls: Promise<unknown>): Promise<void> {
    const told = calls.catch(({ message }: Error) => this.emit({ kind: "failed", cause: message }));
    await Promise.race([told, sleep(PASSING_MS, undefined, { ref: false })]);
  }

  private faultOf(processes: string[], how: Disruption): number {
    return this.plan.faults.findIndex(
      ({ action }) => action.kind === "pipeline" && action.how === how && action.processes.join() === processes.join(),
    );
  }

  private hear(index: number, event: SentEvent): void {
    const host = this.hosts[index]!;
    const { streams } = this.plan.workload;
    if ("cause" in event) this.emit({ ...event, cause: `On ${host.member.name}: ${event.cause}` });
    else if (event.kind === "stacks") this.emit(event);
    else if (event.kind === "reading") this.readings?.take(index, event, this.present().length);
    else if (event.kind === "file") this.emit({ ...event, stream: index * streams + (event.stream % streams) });
    else {
      Object.assign(host, { written: event.written, atUs: event.atUs, isFinished: event.kind === "finished" });
      for (const { lags, ...second } of event.seconds) this.seconds.push({ ...second, lags: Uint32Array.from(lags) });
    }
  }

  private present(): Standing[] {
    return this.hosts.filter(({ member }) => !member.problem);
  }

  /** The counts are of the hosts that are still there, and reach as far as those of the one that is furthest behind. */
  private report(): void {
    this.emit({ kind: "hosts", hosts: this.hosts.map(recordOf) });
    if (!this.reporting) return;
    const present = this.present();
    const writing = present.filter(({ isFinished }) => !isFinished);
    const instants = (hosts: Standing[]): number[] => hosts.map(({ atUs }) => atUs);
    this.emit({
      kind: writing.length > 0 ? "written" : "finished",
      written: present.reduce((lines, { written }) => lines + written, 0),
      atUs: writing.length > 0 ? Math.min(...instants(writing)) : Math.max(...instants(this.hosts)),
      meanAtUs: instants(present).reduce((sum, atUs) => sum + atUs / present.length, 0),
      seconds: this.seconds.splice(0),
    });
  }
}

function recordOf({ member: { name, problem, clock }, lagMs }: Standing): HostRecord {
  return { name, problem, clock, generatorLagMs: lagMs };
}

/** The files of these names. A name that came over the wire is only ever compared. */
function named(names: readonly string[], files: readonly ConfigFile[] = []): ConfigFile[] {
  const expected = new Set(names);
  return files.filter(({ name }) => expected.has(name));
}

/** Hosts that run the same are recorded once. One with another JDK or version is listed beside them. */
function distinct(processes: ProcessSetup[]): ProcessSetup[] {
  const keyOf = ({ name, version, java, container }: ProcessSetup): string =>
    JSON.stringify([name, version, java, container?.id]);
  const keys = processes.map(keyOf);
  return processes.filter((_, index) => keys.indexOf(keys[index]!) === index);
}

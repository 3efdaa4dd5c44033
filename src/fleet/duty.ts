import { Failure, messageOf } from "../failure/failure.js";
import type { HostEvent } from "../host/host.js";
import { LocalHost } from "../host/local-host.js";
import type { Address } from "../kafka/access.js";
import type { Secrets } from "../record/secrets.js";
import type { Plan } from "../scenario/plan.js";
import type { Disruption } from "../scenario/plan-faults.js";
import type { Startup } from "../stack/jars.js";
import { unpack } from "./assignment.js";
import {
  type Answer,
  type Argument,
  CALLS,
  type Downward,
  type Hello,
  type Method,
  MOST_FILES,
  type SentEvent,
} from "./messages.js";
import { Uplink } from "./uplink.js";

type Counts = Extract<SentEvent, { written: number }>;

export interface Enlistment {
  address: Address;
  key: Buffer;
  hello: Pick<Hello, "name" | "terms" | "machine">;
  /** This host's, which `measure` may not know. */
  secrets: Secrets;
}

interface Repeat {
  host: LocalHost;
  prepared: Promise<unknown>;
  released: AbortController;
  clockShiftUs: number;
  isStamping: boolean;
}

/** Lends this machine to `measure`: the calls that `run` makes on its own host come over the link instead. */
export class Duty {
  private readonly uplink: Uplink;
  private readonly over = new AbortController();
  private repeat: Repeat | undefined;
  private releasing: Promise<void> | undefined;
  /** The generator's reports since the last post, as one. */
  private counts: Counts | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly enlistment: Enlistment,
    private readonly startup: Startup,
  ) {
    const { address, key, hello } = enlistment;
    this.uplink = new Uplink(address, key, hello, {
      onItem: (item) => void this.obey(item),
      onPeriod: () => this.report(),
      onTime: () => this.repeat?.host.steer(this.uplink.anchorFor(this.repeat.clockShiftUs)),
      note: startup.note,
    });
  }

  /** Returns once `measure` has no more use for it. On every way out, the load and the pipeline are stopped. */
  async serve(): Promise<void> {
    const { signal } = this.startup;
    signal.addEventListener("abort", () => {
      this.uplink.send({ kind: "leaving", cause: messageOf(signal.reason) }, "now");
      this.over.abort();
    });
    await this.uplink.keep(this.over.signal).finally(() => this.release());
    signal.throwIfAborted();
  }

  private readonly methods: { [M in Method]: (argument: Argument<M>) => Promise<unknown> } = {
    prepare: (argument) => this.prepare(argument),
    probe: (streams) => this.host.probe(streams.filter((stream) => stream < this.plan.streams.length)),
    start: (atUs) => {
      this.uplink.beginStamping();
      this.repeat!.isStamping = true;
      this.startup.note("Writing the load.");
      return this.host.start(atUs);
    },
    jvms: () => this.host.jvms(),
    sampleThreads: () => this.host.sampleThreads(),
    writings: () => this.host.writings(),
    stop: () => this.host.stop(),
    finish: () => this.host.finish(),
    disrupt: (fault) => this.host.disrupt(...this.disruption(fault)),
    restore: (fault) => this.host.restore(...this.disruption(fault)),
    logs: () => this.host.logs(),
    complaints: () => this.host.complaints(),
    release: () => this.release(),
  };

  private get host(): LocalHost {
    if (!this.repeat) throw new Failure("broken", "No repeat is under way.");
    return this.repeat.host;
  }

  private async obey(item: Downward): Promise<void> {
    if (item.kind === "dismissed") return this.over.abort();
    const { id, method } = item;
    const { secrets } = this.enlistment;
    try {
      const value = await this.methods[method](CALLS[method].parse(item.argument) as never);
      this.report();
      // Counts hold no secret, and masking could spoil their histograms.
      this.uplink.send({ kind: "answer", id, value: method === "writings" ? value : secrets.mask(value) }, "now");
    } catch (error) {
      const cause = secrets.mask(messageOf(error));
      this.startup.note(cause);
      this.uplink.send({ kind: "answer", id, error: cause }, "now");
    }
  }

  private async prepare(argument: Argument<"prepare">): Promise<Answer<"prepare">> {
    const { plan, uplink } = this;
    await this.release();
    await uplink.untilTimed(this.over.signal);
    const released = new AbortController();
    const host = new LocalHost(plan, { ...this.startup, signal: released.signal }, (event) => this.tell(event));
    const { clockShiftUs } = argument;
    const prepared = host.prepare(unpack(plan, argument, uplink.anchorFor(clockShiftUs)));
    this.repeat = { host, prepared, released, clockShiftUs, isStamping: false };
    const { pipeline, files } = await prepared;
    // Past that many, they are copies of one config, for one log file after another.
    return { pipeline, files: files.slice(0, MOST_FILES) };
  }

  private async release(): Promise<void> {
    const { repeat } = this;
    if (!repeat) return this.releasing;
    this.repeat = this.counts = undefined;
    repeat.released.abort(new Failure("broken", "The repeat has ended."));
    this.releasing = repeat.prepared.catch(() => {}).then(() => repeat.host[Symbol.asyncDispose]());
    return this.releasing;
  }

  /** Only a fault of this host's own scenario can be asked for. */
  private disruption(fault: number): [processes: string[], how: Disruption] {
    const action = this.plan.faults[fault]?.action;
    if (action?.kind !== "pipeline") throw new Failure("broken", "The scenario has no such fault.");
    return [action.processes, action.how];
  }

  private tell(event: HostEvent): void {
    if (!this.repeat || event.kind === "hosts") return;
    if ("written" in event) this.count(event);
    else if (!("cause" in event)) this.uplink.send({ kind: "event", event }, "later");
    else {
      const cause = this.enlistment.secrets.mask(event.cause);
      if (event.kind !== "unread") this.startup.note(cause);
      this.uplink.send({ kind: "event", event: { ...event, cause } }, event.kind === "unread" ? "later" : "now");
    }
  }

  private count(event: Extract<HostEvent, { written: number }>): void {
    const seconds = this.counts?.seconds ?? [];
    for (const { second, lines, lags } of event.seconds) {
      if (seconds.at(-1)?.second !== second) seconds.push({ second, lines: 0, lags: [] });
      const sum = seconds.at(-1)!;
      sum.lines += lines;
      const length = Math.max(sum.lags.length, lags.findLastIndex(Boolean) + 1);
      sum.lags = Array.from({ length }, (_, power) => lags[power]! + (sum.lags[power] ?? 0));
    }
    this.counts = { ...event, seconds };
  }

  private report(): void {
    if (this.repeat?.isStamping) this.uplink.send({ kind: "clock", clock: this.uplink.clock() }, "later");
    if (this.counts) this.uplink.send({ kind: "event", event: this.counts }, "later");
    this.counts = undefined;
  }
}

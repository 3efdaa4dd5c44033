import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Anchor, clockFrom, takeAnchor } from "../clock/clock.js";
import { OffsetTracker, offsetAt } from "../clock/offset.js";
import { Failure, messageOf } from "../failure/failure.js";
import type { Address } from "../kafka/access.js";
import { formatAddress } from "../kafka/access.js";
import type { HostClock } from "../record/hosts.js";
import { formatDuration } from "../record/units.js";
import { Channel } from "./channel.js";
import {
  type Downward,
  type FromGenerator,
  type FromMeasure,
  fromMeasure,
  type Hello,
  PATIENCE_MS,
  type Upward,
} from "./messages.js";
import { secureSocket, Wire } from "./wire.js";

const JOIN_MS = 60_000;
const REDIAL_MS = 250;
/** A connection that is cut without a word looks open, so it is given up after this much silence. */
const SILENCE_MS = 6000;
/** The time is asked for often at first, and then less and less, down to once in the period. */
const FIRST_PERIOD_MS = 20;
const PERIOD_MS = 1000;
/** A larger fleet reports less often, up to this, so that it costs `measure` no more. */
const LONGEST_PERIOD_MS = 3000;
const REPORTS_A_SECOND = 30;
const EXCHANGES_NEEDED = 8;

export interface UplinkListener {
  onItem(item: Downward): void;
  /** Called before each regular post, for whatever is to go with it. */
  onPeriod(): void;
  /** The clock of `measure` is better known. */
  onTime(): void;
  note(text: string): void;
}

/** A generator's link to `measure`: it joins, comes back after a break, and follows the clock at the other end. */
export class Uplink {
  private readonly anchor = takeAnchor();
  private readonly local = clockFrom(this.anchor);
  private readonly tracker = new OffsetTracker();
  private readonly channel = new Channel<Downward, Upward>();
  private readonly asked = new Map<number, number>();
  private readonly instance = randomUUID();
  private wire: Wire<FromMeasure, FromGenerator> | undefined;
  private hosts: number | undefined;
  private heardUs = this.local();
  private asks = 0;
  private exchanges = 0;

  constructor(
    private readonly address: Address,
    private readonly key: Buffer,
    private readonly hello: Pick<Hello, "name" | "terms" | "machine">,
    private readonly listener: UplinkListener,
  ) {}

  /** Stays connected until `signal` aborts. Throws when it is refused, or `measure` cannot be reached for too long. */
  async keep(signal: AbortSignal): Promise<void> {
    const where = formatAddress(this.address);
    for (let tries = 0; !signal.aborted; tries++) {
      const trouble = await this.converse(signal);
      if (signal.aborted) return;
      const hasJoined = this.hosts !== undefined;
      if (!hasJoined && /bad record mac/i.test(trouble)) {
        throw new Failure("usage", `The measure at ${where} has another TAILMARK_TOKEN. Give every host the same one.`);
      }
      const limitMs = hasJoined ? PATIENCE_MS : JOIN_MS;
      if (this.local() - this.heardUs > limitMs * 1000) {
        const tried = `at ${where} for ${formatDuration(limitMs)} (${trouble})`;
        throw new Failure(
          "broken",
          hasJoined
            ? `Stopped, since measure has not answered ${tried}.`
            : `Could not join measure ${tried}.\nCheck that it is running, and listens at that address.`,
        );
      }
      if (tries === 0 && !hasJoined) this.listener.note(`Waiting for measure at ${where} (${trouble}).`);
      await sleep(REDIAL_MS);
    }
  }

  /** What is not sent `now` goes with the next regular post. */
  send(item: Upward, when: "now" | "later"): void {
    this.channel.queue(item);
    if (when === "now") this.flush();
  }

  async untilTimed(signal: AbortSignal): Promise<void> {
    while (this.exchanges < EXCHANGES_NEEDED) await sleep(FIRST_PERIOD_MS, undefined, { signal });
  }

  /** For a clock on this machine that shows that of `measure`, plus `shiftUs`. */
  anchorFor(shiftUs: number): Anchor {
    const line = this.tracker.line!;
    const { wallUs, monotonic } = this.anchor;
    return { wallUs: Math.round(wallUs + offsetAt(line, wallUs) + shiftUs), monotonic, rate: 1 + line.drift };
  }

  /** From here on, the uncertainty is that of lines that count. */
  beginStamping(): void {
    this.tracker.forgive();
  }

  clock(): HostClock {
    const { tracker } = this;
    const nowUs = this.local();
    const line = tracker.line!;
    return {
      offsetMs: Math.round(-offsetAt(line, nowUs)) / 1000,
      driftPpm: Math.round(-line.drift * 1e7) / 10,
      roundTripMs: tracker.roundTripUs / 1000,
      // Three clocks were each cut to a whole microsecond.
      uncertaintyMs: Math.ceil(tracker.uncertaintyUs(nowUs) + 3) / 1000,
    };
  }

  /** One connection, from start to end. Returns why it ended. */
  private async converse(signal: AbortSignal): Promise<string> {
    const socket = secureSocket(this.key, this.address);
    const wire = new Wire<FromMeasure, FromGenerator>(socket, fromMeasure, this.local);
    const ended = new AbortController();
    let refusal: Failure | undefined;
    const silence = setTimeout(() => socket.destroy(new Error("no answer")), SILENCE_MS);
    signal.addEventListener("abort", () => socket.destroySoon(), { signal: ended.signal });
    wire.onFrame = (frame, atUs) => {
      silence.refresh();
      this.heardUs = atUs;
      if (frame.kind === "post") this.hear(frame, atUs);
      else if (frame.kind === "welcome") void this.welcomed(wire, frame.hosts, ended.signal);
      else {
        refusal = new Failure(frame.isUsage ? "usage" : "broken", `Measure refused ${this.hello.name}. ${frame.cause}`);
        socket.destroy();
      }
    };
    socket.once("secureConnect", () =>
      wire.send({ kind: "hello", ...this.hello, instance: this.instance, isReturning: this.hosts !== undefined }),
    );
    const error = await wire.closed;
    clearTimeout(silence);
    ended.abort();
    this.wire = undefined;
    if (refusal) throw refusal;
    return error ? messageOf(error).replace(/^.*SSL routines:[^:]*:([^:]*).*$/s, "$1") : "it closed the connection";
  }

  private async welcomed(wire: Wire<FromMeasure, FromGenerator>, hosts: number, ended: AbortSignal): Promise<void> {
    this.listener.note(`${this.hosts === undefined ? "Joined" : "Joined again"} as ${this.hello.name}.`);
    this.hosts = hosts;
    this.wire = wire;
    this.asked.clear();
    this.channel.reconnected();
    const periodMs = Math.min(LONGEST_PERIOD_MS, Math.max(PERIOD_MS, (1000 * hosts) / REPORTS_A_SECOND));
    for (let waitMs = FIRST_PERIOD_MS; !ended.aborted; waitMs = Math.min(periodMs, waitMs * 1.3)) {
      this.listener.onPeriod();
      this.flush(this.asks++);
      // Unevenly, so that generators which started together do not queue behind each other for good.
      await sleep(waitMs * (0.9 + 0.2 * Math.random()), undefined, { signal: ended }).catch(() => {});
    }
  }

  private hear({ post, time }: Extract<FromMeasure, { kind: "post" }>, answeredUs: number): void {
    const sentUs = time && this.asked.get(time.ask);
    if (time && sentUs !== undefined) {
      this.asked.delete(time.ask);
      this.tracker.add({ sentUs, heardUs: time.heardUs, repliedUs: time.repliedUs, answeredUs });
      this.exchanges++;
      this.listener.onTime();
    }
    for (const item of this.channel.take(post)) this.listener.onItem(item);
  }

  private flush(ask?: number): void {
    if (!this.wire) return;
    const posts = this.channel.posts();
    for (const post of posts) {
      const isAsking = ask !== undefined && post === posts.at(-1);
      if (isAsking) this.asked.set(ask, this.local());
      this.wire.send({ kind: "post", post, ...(isAsking && { ask }) });
    }
  }
}

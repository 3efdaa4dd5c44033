import type { Clock } from "../clock/clock.js";
import { Failure } from "../failure/failure.js";
import type { HostClock } from "../record/hosts.js";
import { formatDuration } from "../record/units.js";
import { Channel } from "./channel.js";
import {
  ANSWERS,
  type Answer,
  type Argument,
  type Downward,
  type FromGenerator,
  type FromMeasure,
  type Hello,
  type Method,
  PATIENCE_MS,
  type SentEvent,
  type Upward,
} from "./messages.js";
import type { Wire } from "./wire.js";

export type MemberWire = Wire<FromGenerator, FromMeasure>;

/** One generator, as `measure` knows it, across its connections and across repeats. */
export class Member {
  /** Once set, it is out of the run for good. It reads on from the name. */
  problem: string | undefined;
  clock: HostClock | undefined;
  listener: { onEvent(event: SentEvent): void; onGone(): void } | undefined;
  private readonly channel = new Channel<Upward, Downward>();
  private readonly waiting = new Map<number, (answer?: Extract<Upward, { kind: "answer" }>) => void>();
  private wire: MemberWire | undefined;
  private heardUs: number;
  private calls = 0;

  constructor(
    readonly name: string,
    /** Absent for one that never joined. */
    readonly hello: Hello | undefined,
    private readonly now: Clock,
    private readonly note: (text: string) => void,
  ) {
    this.heardUs = now();
  }

  attach(wire: MemberWire): void {
    this.wire?.socket.destroy();
    this.wire = wire;
    this.channel.reconnected();
    wire.onFrame = (frame, heardUs) => {
      if (frame.kind !== "post") return;
      this.heardUs = heardUs;
      const items = this.channel.take(frame.post);
      // The time goes back before the items are acted on, which would lengthen the round trip.
      if (frame.ask !== undefined) this.flush({ ask: frame.ask, heardUs, repliedUs: this.now() });
      for (const item of items) this.act(item);
    };
    this.flush();
  }

  /** Gives nothing if the generator is gone, or goes before it answers. Throws what went wrong on its host. */
  async call<M extends Method>(method: M, argument: Argument<M>): Promise<Answer<M> | undefined> {
    if (this.problem) return undefined;
    const id = this.calls++;
    const answered = new Promise<Extract<Upward, { kind: "answer" }> | undefined>((resolve) =>
      this.waiting.set(id, resolve),
    );
    this.channel.queue({ kind: "call", id, method, argument });
    this.flush();
    const answer = await answered;
    this.waiting.delete(id);
    if (answer?.error !== undefined) throw new Failure("broken", `On ${this.name}: ${answer.error}`);
    if (!answer) return undefined;
    const { success, data } = ANSWERS[method].safeParse(answer.value);
    if (!success) this.giveUp("sent a message that is not valid");
    return data as Answer<M> | undefined;
  }

  checkPatience(): void {
    if (this.now() - this.heardUs < PATIENCE_MS * 1000) return;
    this.giveUp(`died or was cut off: nothing came from it for ${formatDuration(PATIENCE_MS)}`);
  }

  giveUp(problem: string): void {
    if (this.problem) return;
    this.problem = problem;
    this.note(`Generator ${this.name} ${problem}.`);
    this.wire?.socket.destroy();
    this.listener?.onGone();
    for (const resolve of this.waiting.values()) resolve();
  }

  /** It closes the connection once it has heard. */
  async dismiss(limit: Promise<unknown>): Promise<void> {
    if (this.problem) return;
    this.channel.queue({ kind: "dismissed" });
    this.flush();
    await Promise.race([this.wire?.closed, limit]);
    this.wire?.socket.destroy();
  }

  private act(item: Upward): void {
    if (this.problem) return;
    if (item.kind === "answer") this.waiting.get(item.id)?.(item);
    else if (item.kind === "event") this.listener?.onEvent(item.event);
    else if (item.kind === "clock") this.clock = item.clock;
    else this.giveUp(`left the run (${item.cause.replace(/\.$/, "")})`);
  }

  private flush(time?: Extract<FromMeasure, { kind: "post" }>["time"]): void {
    for (const [index, post] of this.channel.posts().entries()) {
      this.wire?.send({ kind: "post", post, ...(index === 0 && { time }) });
    }
  }
}

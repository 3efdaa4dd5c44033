import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { serve } from "../thread/thread.js";
import type { DelayApi } from "./broker-delay.js";

const LOOPBACK = "127.0.0.1";
const SOCKET_OPTIONS = { noDelay: true, allowHalfOpen: true };

/** On its way in one direction of one connection. Enough for 1 GB/s at a round trip of 60 ms. */
const MOST_HELD_BYTES = 32 * 2 ** 20;

/** A timer keeps to whole milliseconds, so the last stretch is slept in naps, with the sockets read between them. */
const TIMER_SLACK_MS = 0.5;
const NAP_MS = 0.4;
/** A nap overshoots by about this much. */
const EARLY_MS = 0.1;
const NAPPING = new Int32Array(new SharedArrayBuffer(4));

interface Held {
  dueMs: number;
  deliver(): void;
  next?: Held;
}

/** The delay is the same for all, so one queue in order of arrival is in order of departure too. */
class DelayLine {
  private first: Held | undefined;
  private last: Held | undefined;

  constructor(private readonly delayMs: number) {}

  add(deliver: () => void): void {
    const held = { dueMs: performance.now() + this.delayMs, deliver };
    if (this.first) {
      this.last!.next = held;
    } else {
      this.first = held;
      setImmediate(this.turn);
    }
    this.last = held;
  }

  private readonly turn = (): void => {
    const leftMs = this.first!.dueMs - performance.now();
    if (leftMs >= 1 + TIMER_SLACK_MS) {
      setTimeout(this.turn, Math.floor(leftMs - TIMER_SLACK_MS));
      return;
    }
    if (leftMs > EARLY_MS) Atomics.wait(NAPPING, 0, 0, Math.min(leftMs - EARLY_MS, NAP_MS));
    for (const nowMs = performance.now(); this.first && this.first.dueMs <= nowMs + EARLY_MS;) {
      this.first.deliver();
      this.first = this.first.next;
    }
    if (this.first) setImmediate(this.turn);
  };
}

/** The end of a connection travels as its bytes do, and behind them. A peer that does not read stops the sender. */
function carry(from: Socket, to: Socket, line: DelayLine): void {
  let heldBytes = 0;
  const regulate = (): void => {
    if (to.destroyed || heldBytes + to.writableLength < MOST_HELD_BYTES) from.resume();
    else from.pause();
  };
  from.on("data", (chunk: Buffer) => {
    heldBytes += chunk.length;
    regulate();
    line.add(() => {
      heldBytes -= chunk.length;
      to.write(chunk, regulate);
    });
  });
  from.on("end", () => line.add(() => to.end()));
  from.on("error", () => {});
  from.on("close", () => line.add(() => to.destroySoon()));
}

await serve<number, never>((roundTripMs, owner): DelayApi => {
  const line = new DelayLine(roundTripMs / 2);
  return {
    async frontFor(target) {
      const server = createServer(SOCKET_OPTIONS, (client) => {
        const broker = connect({ ...target, ...SOCKET_OPTIONS });
        carry(client, broker, line);
        carry(broker, client, line);
      });
      await once(server.listen(0, LOOPBACK).on("error", owner.fail), "listening");
      return { host: LOOPBACK, port: (server.address() as AddressInfo).port };
    },
  };
});

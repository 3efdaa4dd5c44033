import { setTimeout as sleep, setImmediate as yieldToEvents } from "node:timers/promises";
import { type Clock, sleepUs } from "../clock/clock.js";
import type { Generator } from "./generator.js";
import type { Sink } from "./sink.js";

/** Waking more often than this costs more CPU than it saves in lag. */
const SHORTEST_SLEEP_US = 250;
const YIELD_EVERY_US = 20_000;
/** A longer gap is left to a timer, which ends this much early. It is capped, since the schedule may be cut short. */
const TIMER = { earlyUs: 3000, longestMs: 200 };

/**
 * Steps the generator on time, until its schedule has ended and its sink is empty, or `signal` aborts.
 * Timers are too coarse for this, so it blocks the thread, and yields now and then for messages.
 */
export async function pace(generator: Generator, sink: Sink, clock: Clock, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const yieldAtUs = clock() + YIELD_EVERY_US;
    for (let nowUs = clock(); nowUs < yieldAtUs; nowUs = clock()) {
      const nextUs = Math.min(generator.step(nowUs), sink.tend(nowUs));
      if (nextUs === Number.POSITIVE_INFINITY) return;
      const spareUs = nextUs - clock() - TIMER.earlyUs;
      if (spareUs > YIELD_EVERY_US && !sink.hasSockets) {
        await sleep(Math.min(spareUs / 1000, TIMER.longestMs));
        break;
      }
      sleepUs(Math.min(yieldAtUs, Math.max(nextUs, nowUs + SHORTEST_SLEEP_US)) - clock());
      if (sink.hasSockets) break;
    }
    await yieldToEvents();
  }
}

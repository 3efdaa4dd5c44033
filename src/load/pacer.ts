import { setTimeout as sleep, setImmediate as yieldToEvents } from "node:timers/promises";
import { type Clock, sleepUs } from "../clock/clock.js";
import type { Generator } from "./generator.js";
import type { Sink } from "./sink.js";

/** Waking more often than this costs more CPU than it saves in lag. */
const SHORTEST_SLEEP_US = 250;
/**
 * A wake-up costs far more than a line, so a line waits up to `mostUs` for the next, to keep to one in `everyUs`.
 * That is lag and never latency, since it is stamped only when it is written.
 */
const GATHER = { mostUs: 500, everyUs: 1000 };
const YIELD_EVERY_US = 20_000;
/** A longer gap is left to a timer, which ends this much early. It is capped, since the schedule may be cut short. */
const TIMER = { earlyUs: 3000, longestMs: 200 };

/**
 * Steps the generator on time, until its schedule has ended and its sink is empty, or `signal` aborts.
 * Timers are too coarse for this, so it blocks the thread, and yields now and then for messages.
 */
export async function pace(generator: Generator, sink: Sink, clock: Clock, signal: AbortSignal): Promise<void> {
  // What waits in a sink with sockets has been stamped already.
  const gatherUs = sink.hasSockets ? 0 : GATHER.mostUs;
  let wakeUs = 0;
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
      const gatheredUs = Math.min(nextUs + gatherUs, wakeUs + GATHER.everyUs);
      wakeUs = Math.min(nowUs + YIELD_EVERY_US, Math.max(nextUs, gatheredUs, nowUs + SHORTEST_SLEEP_US));
      sleepUs(wakeUs - clock());
      if (sink.hasSockets) break;
    }
    await yieldToEvents();
  }
}

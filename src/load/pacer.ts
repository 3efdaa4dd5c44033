import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Clock } from "../clock/clock.js";
import type { Generator } from "./generator.js";

/** Waking more often than this costs more CPU than it saves in lag. */
const SHORTEST_SLEEP_US = 250;
const YIELD_EVERY_US = 20_000;

const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** Steps the generator on time until its schedule ends or `signal` aborts. Timers are too coarse, so it blocks. */
export async function pace(generator: Pick<Generator, "step">, clock: Clock, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const yieldAtUs = clock() + YIELD_EVERY_US;
    for (let nowUs = clock(); nowUs < yieldAtUs; nowUs = clock()) {
      const nextUs = generator.step(nowUs);
      if (nextUs === undefined) return;
      const wakeUs = Math.min(yieldAtUs, Math.max(nextUs, nowUs + SHORTEST_SLEEP_US));
      const sleepUs = wakeUs - clock();
      if (sleepUs > 0) Atomics.wait(neverSet, 0, 0, sleepUs / 1000);
    }
    await yieldToEvents();
  }
}

import type * as z from "zod";
import { CODECS } from "../kafka/compressors.js";
import type { ProducerSettings } from "../kafka/produce-queue.js";
import { bytes, choice, duration, integer, section } from "./fields.js";
import { parseDurationMs } from "./quantities.js";

/** How Tailmark itself produces, with `load.into: kafka`. */
export const producer = section({
  acks: choice("all", "-1", "1", "0").default("all"),
  linger: duration(0, 60_000).default("0ms").describe("How long a batch that is not full waits for more lines."),
  batchSize: bytes(1, 64 * 2 ** 20).default(256 * 1024),
  compression: choice(...CODECS).default("none"),
  keys: integer(0, 20_000).default(0).describe("How many different keys each partition has; 0 for none."),
  inFlight: integer(1, 5).default(5).describe("Requests awaiting an answer, for each broker."),
  queue: bytes(2 ** 20, 4e9)
    .default(64e6)
    .describe("Past this many unacknowledged bytes the run fails."),
});

export function compileProducer(given: z.output<typeof producer> = producer.parse({})): ProducerSettings {
  const { acks, linger, batchSize, queue, ...same } = given;
  return {
    ...same,
    acks: acks === "0" ? 0 : acks === "1" ? 1 : -1,
    lingerMs: parseDurationMs(linger),
    batchBytes: batchSize,
    queueBytes: queue,
  };
}

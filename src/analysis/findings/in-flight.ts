import { formatCount } from "../../record/units.js";
import { type Cause, describeGrowth, ms, sentences } from "./cause.js";
import { channelWaitMs } from "./channel.js";
import { producerAdvice, producerValues } from "./settings.js";

/** The most that an idempotent producer may have. */
const MOST_IN_FLIGHT = 5;
const LEAST_QUEUE_MS = 20;
/** Nearer than this, a queue at the producer is as likely a want of CPU, unless the limit is known to be low. */
const DISTANT_MS = 2;

export const inFlight: Cause = {
  id: "in-flight",
  inPhase(phase) {
    const { producing, passage, settings, roundTripMs = 0, latency, figures } = phase;
    if (!producing || !passage?.batches) return undefined;
    const { lastWaitMs, meanLines } = passage.batches;
    const limits = producerValues(settings, "inFlight");
    const isLow = limits.some((limit) => limit < MOST_IN_FLIGHT);
    // A batch's last line does not wait for the batch to fill, so what it waits for is a turn on the wire.
    const isQueueing = lastWaitMs.p50 >= Math.max(LEAST_QUEUE_MS, 2 * roundTripMs) && meanLines >= 2;
    const [calm] = phase.producingByRate.filter(({ perSecond }) => perSecond <= figures.expectedPerSecond / 2);
    const hasGrown = calm !== undefined && producing.meanMs >= 2 * calm.meanMs;
    const isLoadBound = hasGrown || phase.growth !== undefined;
    if (!isQueueing || !isLoadBound || !(isLow || roundTripMs >= DISTANT_MS)) return undefined;
    const batchBytes = meanLines * phase.record.setup.workload.lineBytes;
    const batchSize = Math.min(2 ** 19, Math.max(2 ** 18, 2 ** Math.ceil(Math.log2(4 * batchBytes))));
    return {
      // What backs up behind the producer is its doing too.
      costMs: (phase.growth ? latency.mean : producing.meanMs + (channelWaitMs(phase) ?? 0)) - roundTripMs / 2,
      summary: "Batches queue in the producer, which has too few requests in flight for this rate",
      evidence: sentences(
        `Lines spent ${ms(producing.meanMs)} in ${producing.name} at ${formatCount(figures.expectedPerSecond)} lines/s` +
          (hasGrown ? `, and ${ms(calm.meanMs)} at ${formatCount(calm.perSecond)}.` : "."),
        `A finished batch of ${formatCount(meanLines)} lines waited ${ms(lastWaitMs.p50)}` +
          (roundTripMs > 0 ? `, where a round trip takes ${ms(roundTripMs)}.` : "."),
        limits.length > 0 && `The limit is ${Math.min(...limits)} in flight.`,
        describeGrowth(phase),
      ),
      remedy: `Try${producerAdvice(settings, {
        ...((isLow || limits.length === 0) && { inFlight: MOST_IN_FLIGHT }),
        ...(batchBytes < batchSize / 2 ? { batchSize } : { compression: "lz4" }),
      })}`,
    };
  },
};

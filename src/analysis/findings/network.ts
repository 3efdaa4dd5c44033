import { type Cause, ms, sentences } from "./cause.js";

export const network: Cause = {
  id: "network",
  inPhase({ roundTripMs, latency, producing, record }) {
    // A line crosses once on its way in, and again on its way out if the reader is as far away.
    if (roundTripMs === undefined || latency.min < 0.4 * roundTripMs) return undefined;
    const addedMs = record.setup.kafka.roundTripMs;
    return {
      costMs: Math.min(latency.min, addedMs === undefined ? roundTripMs : addedMs / 2),
      summary: "The distance to the brokers puts a floor under every line",
      evidence: sentences(
        `A round trip takes ${ms(roundTripMs)}, and no line took less than ${ms(latency.min)}.`,
        producing && `Lines spent ${ms(producing.meanMs)} in ${producing.name}.`,
        addedMs === undefined && "That includes the way back to Tailmark's reader.",
      ),
      remedy:
        "No setting of the shipper shortens it: produce to a nearer cluster." +
        (addedMs === undefined ? "" : " To see what that would gain, take kafka.roundTrip out of the scenario."),
    };
  },
};

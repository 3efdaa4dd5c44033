import { BATCHES, CAPACITIES, TRANSACTIONS } from "../../record/flume-sizes.js";
import { formatCount, formatPercent, plural } from "../../record/units.js";
import { channelNeed } from "../channel-need.js";
import { sum } from "../statistics.js";
import { type Cause, describeGrowth, ms, sentences } from "./cause.js";
import type { PhaseEvidence } from "./evidence.js";
import { assignments, type FlumePart, partsOf, sizeIn } from "./settings.js";

const FULL_PERCENT = 80;
const SMALL_BATCH = 200;
/** Past this, a larger batch buys little. */
const AMPLE_BATCH = 5000;

export const channel: Cause = {
  id: "channel",
  inPhase(phase) {
    const { settings, latency, shipperMs = latency.mean } = phase;
    const channels = partsOf(settings, "channels", "memory", "file");
    const fill = fillOf(phase);
    const refused = sum([...phase.series("sourceRefused").values()].flat()) > 0;
    const waitMs = channelWaitMs(phase) ?? 0;
    const heldLines = (waitMs * phase.hostRates.delivered) / 1000;
    const isFull =
      refused || (fill?.fullShare ?? 0) >= 0.3 || channels.some((part) => heldLines >= capacityOf(part) / 2);
    const sinks = partsOf(settings, "sinks", "kafka").filter((sink) => isHeldByCommits(sink, phase));
    const cramped = channels.filter((part) => capacityOf(part) < phase.hostRates.expected);
    // A channel that fills behind a sink at its limit is not the cause: a larger one would only hold the wait.
    if (sinks.length === 0 && !(refused && cramped.length > 0)) return undefined;

    const batch = Math.min(AMPLE_BATCH, Math.max(1000, ...sinks.map((sink) => 10 * batchOf(sink))));
    const { lines } = channelNeed(phase.record.setup.workload);
    const resized = (part: FlumePart): string =>
      assignments([part], {
        ...(capacityOf(part) < Math.max(lines, 2 * batch) && { capacity: Math.max(lines, 2 * batch) }),
        ...(sinks.length > 0 && sizeIn(part, TRANSACTIONS) < batch && { transactionCapacity: batch }),
      });
    const [sink] = sinks;
    return {
      costMs: isFull ? shipperMs : Math.min(shipperMs, waitMs),
      summary: sink ? "The sink's transactions are too small to keep the channel empty" : "The channel is too small",
      evidence: sentences(
        fill && `The channel's fill reached ${formatPercent(fill.most / 100)}.`,
        refused && "It refused puts, which holds its source up.",
        phase.stageMs("channel") !== undefined && `Lines spent ${ms(waitMs)} in it.`,
        sink
          ? `${sink.prefix} waits for Kafka after every ${plural(batchOf(sink), "line")}, and so moved ` +
              `${formatCount(phase.hostRates.delivered)} lines/s of ${formatCount(phase.hostRates.expected)}.`
          : `${cramped[0]!.prefix} holds ${plural(capacityOf(cramped[0]!), "line")}, under a second of the load.`,
        describeGrowth(phase),
      ),
      remedy: `Try:${assignments(sinks, { flumeBatchSize: batch })}${channels.map(resized).join("")}`,
    };
  },
};

const capacityOf = (channel: FlumePart): number => sizeIn(channel, CAPACITIES);
const batchOf = (sink: FlumePart): number => sizeIn(sink, BATCHES);

/** Each transaction ends by waiting for the broker's answer. That is the limit when it takes most of the sink's time. */
function isHeldByCommits(sink: FlumePart, phase: PhaseEvidence): boolean {
  const { hostRates, settings, producing, roundTripMs = 0 } = phase;
  const cycleMs = (1000 * batchOf(sink) * partsOf(settings, "sinks", "kafka").length) / hostRates.delivered;
  // A large batch also takes long to send, above all on a busy machine, so there only the distance counts.
  const sendingMs = batchOf(sink) <= SMALL_BATCH ? (producing?.meanMs ?? 0) : 0;
  const answerMs = Math.max(roundTripMs, sendingMs + roundTripMs / 2, 0.5);
  const isBehind = hostRates.delivered < 0.97 * hostRates.expected || phase.growth !== undefined;
  return isBehind && batchOf(sink) < AMPLE_BATCH && answerMs >= cycleMs / 2;
}

/** By Little's law, where no header times the channel. */
export function channelWaitMs(phase: PhaseEvidence): number | undefined {
  const fill = fillOf(phase);
  return phase.stageMs("channel") ?? (fill && (1000 * fill.meanLines) / phase.hostRates.delivered);
}

/** Of the channel that was fullest. */
export function fillOf(phase: PhaseEvidence): { most: number; fullShare: number; meanLines: number } | undefined {
  const capacities = phase.series("channelCapacity");
  return Array.from(phase.series("channelFill"), ([name, readings]) => {
    const mean = sum(readings) / readings.length;
    return {
      mean,
      most: readings.reduce((most, each) => Math.max(most, each)),
      fullShare: readings.filter((each) => each >= FULL_PERCENT).length / readings.length,
      meanLines: (mean / 100) * (capacities.get(name)?.[0] ?? phase.figures.probes?.channelCapacity ?? 0),
    };
  }).sort((a, b) => b.mean - a.mean)[0];
}

import { BATCHES, CAPACITIES, TRANSACTIONS } from "../../record/flume-sizes.js";
import type { Quartiles } from "../../record/stages.js";
import { formatCount } from "../../record/units.js";
import { median } from "../statistics.js";
import { type Cause, ms, sentences } from "./cause.js";
import type { PhaseEvidence } from "./evidence.js";
import { assignments, type FlumePart, numberIn, partsOf, sizeIn } from "./settings.js";

/** A busy machine's scheduler can make shorter teeth, so those need a setting to match, or clockwork regularity. */
const UNMISTAKABLE_MS = 200;
/** Flume's sink runner sleeps for 1 to 5 s after an empty take. */
const SINK_SLEEP_MS = 5000;
const MOST_IN_MEMORY = 100_000;

/** A wait in a Flume config. `longestMs` is the longest period that it can cause. */
interface Wait {
  longestMs: number;
  says: string;
  cure: string;
}

export const timer: Cause = {
  id: "timer",
  inPhase(phase) {
    const { passage, latency, shipperMs = latency.mean } = phase;
    if (!passage?.silenceMs) return undefined;
    const { toothMs, periodMs } = teethOf(phase, passage.silenceMs);
    // A source's sleep and a sink's can follow one another.
    const waits = waitsIn(phase).filter(({ longestMs }) => longestMs >= 0.4 * toothMs);
    if (!isSawtooth(phase, toothMs) || (waits.length === 0 && !isRegular(phase, passage.silenceMs))) return undefined;
    const cures = [...new Set(waits.flatMap(({ cure }) => cure.split("\n")))].join("\n");
    return {
      costMs: Math.min(shipperMs, Math.min(periodMs, 2 * toothMs) / 2),
      summary: `A timer holds lines back, and lets them go about every ${ms(periodMs)}`,
      evidence: sentences(
        `Lines arrive in bursts, and latency is a sawtooth from ${ms(latency.min)} to ${ms(latency.p99)}.`,
        ...waits.map(({ says }) => says),
      ),
      remedy: cures
        ? `Try:${cures}`
        : `Look for a poll, scan or flush interval of about ${ms(periodMs)} in the shipper's settings, and shorten it.`,
    };
  },
};

/** The timers of several agents fill one another's silences, so there a typical file's longest wait stands in. */
function teethOf(
  { record }: PhaseEvidence,
  silence: Quartiles & { every: number },
): Record<"toothMs" | "periodMs", number> {
  const { workload, pipeline } = record.setup;
  const isSeveral = pipeline.length * (workload.hosts ?? 1) > 1;
  const standstillMs = isSeveral ? median(record.streams.map(({ standstillMs = 0 }) => standstillMs)) : 0;
  if (standstillMs < 1.5 * silence.every) return { toothMs: silence.p75, periodMs: silence.every };
  return { toothMs: standstillMs, periodMs: standstillMs };
}

/** Latency is spread over the length of the long silences, and nothing else is known to make them. */
function isSawtooth(phase: PhaseEvidence, toothMs: number): boolean {
  const { latency, durationMs, settings, record } = phase;
  const isSpread = latency.p50 - latency.min >= 0.25 * toothMs && latency.p95 - latency.min >= 0.6 * toothMs;
  // The load's own gaps, our hand-over of spooled files, a CPU quota and a collector all make teeth too.
  const hasGaps = record.setup.workload.phases[phase.index]!.steps?.rates.some((rate) => rate * toothMs < 1000);
  const isStopped = Math.max(phase.usual("throttled") ?? 0, phase.usual("gcTime") ?? 0) > 25;
  const isOurs = hasGaps || toothMs <= 1.5 * settings.handOverMs;
  return isSpread && durationMs >= 1.9 * toothMs && !isOurs && !isStopped;
}

/** With no setting to confirm a timer, most of the time must go in silences of one length, and not in just one. */
function isRegular({ durationMs, settings }: PhaseEvidence, { p25, p50, p75 }: Quartiles): boolean {
  if (p50 < UNMISTAKABLE_MS) return settings.flume.length === 0 && p50 >= 20 && p75 <= 1.15 * p25;
  return p75 <= 2 * p50 && (p25 >= 0.4 * p50 || durationMs >= 3 * p75);
}

function waitsIn({ settings, figures, hostRates }: PhaseEvidence): Wait[] {
  const setting = (part: FlumePart, key: string, fallback: number, values: Record<string, number>): Wait => {
    const longestMs = numberIn(part, fallback, key);
    const origin = part.settings[key] ? "" : ", by default";
    const says = `${part.prefix}.${key} is ${formatCount(longestMs)} ms${origin}.`;
    return { longestMs, says, cure: assignments([part], values) };
  };
  const backoff = { backoffSleepIncrement: 1, maxBackoffSleep: 1 };
  const fetching = { ...backoff, batchDurationMillis: 3, "kafka.consumer.fetch.max.wait.ms": 1 };
  const sinksOf = ({ prefix }: FlumePart): FlumePart[] =>
    partsOf(settings, "sinks", "kafka", "avro", "thrift").filter(
      (sink) =>
        sink.prefix.startsWith(prefix.replace(/channels\..*/, "")) && prefix.endsWith(`.${sink.settings.channel}`),
    );
  return [
    ...partsOf(settings, "sources", "taildir").map((part) => setting(part, "maxBackoffSleep", 5000, backoff)),
    ...partsOf(settings, "sources", "kafka").flatMap((part) => [
      setting(part, "batchDurationMillis", 1000, fetching),
      // It sleeps after a batch that stayed empty.
      setting(part, "maxBackoffSleep", 5000, fetching),
    ]),
    ...partsOf(settings, "sources", "spooldir").map((part) => setting(part, "pollDelay", 500, { pollDelay: 1 })),
    ...partsOf(settings, "sources", "exec")
      .filter((part) => sizeIn(part, BATCHES) > 1)
      .map((part) => setting(part, "batchTimeout", 3000, { batchSize: 1 })),
    ...partsOf(settings, "sinks", "avro", "thrift").map((part) => ({
      longestMs: (1000 * (sizeIn(part, BATCHES) - 1)) / hostRates.expected,
      says: `${part.prefix} sends only when its batch is full.`,
      cure: assignments([part], { "batch-size": 1 }),
    })),
    ...partsOf(settings, "channels", "memory", "file").flatMap((part) =>
      sinkSleep(part, sinksOf(part), figures.latencyMs.max!),
    ),
  ];
}

/** A sink sleeps after a take that comes back empty: from a memory channel after `keep-alive`, from a file at once. */
function sinkSleep(channel: FlumePart, sinks: FlumePart[], slowestMs: number): Wait[] {
  const { prefix, type } = channel;
  const keepAlive = type === "file" ? 0 : numberIn(channel, 3, "keep-alive");
  if (sinks.length === 0 || slowestMs < Math.max(1, keepAlive) * 900) return [];
  // A memory channel's own defaults are too small for most batches, and Flume would drop the source and the sink.
  const transactionCapacity = sizeIn(channel, TRANSACTIONS);
  const capacity = Math.max(transactionCapacity, Math.min(MOST_IN_MEMORY, sizeIn(channel, CAPACITIES)));
  const memory = assignments([channel], {
    ...(type === "file" && { type: "memory", capacity, transactionCapacity }),
    "keep-alive": 3600,
  });
  // These send only a full batch once no take comes back empty.
  const hops = assignments(
    sinks.filter((sink) => sink.type !== "kafka"),
    { "batch-size": 1 },
  );
  const warning = type === "file" ? "\nA crash then loses what the channel holds. A Kafka channel keeps it." : "";
  const when = keepAlive > 0 ? `has been empty for ${keepAlive} s` : "is empty";
  return [
    { longestMs: SINK_SLEEP_MS, says: `The sink sleeps 1-5 s when ${prefix} ${when}.`, cure: memory + hops + warning },
  ];
}

import { formatCount } from "../../record/units.js";
import { type Cause, ms, sentences } from "./cause.js";
import type { PhaseEvidence } from "./evidence.js";
import { assignments, type FlumePart, numberIn, partsOf } from "./settings.js";

/** A busy machine's scheduler can make shorter teeth, so those need a setting to match, or clockwork regularity. */
const UNMISTAKABLE_MS = 200;
/** Flume's sink runner sleeps for 1 to 5 s after an empty take. */
const SINK_SLEEP_MS = 5000;

/** A wait in a Flume config. `longestMs` is the longest period that it can cause. */
interface Wait {
  longestMs: number;
  says: string;
  cure: string;
}

export const timer: Cause = {
  id: "timer",
  inPhase(phase) {
    if (!isSawtooth(phase)) return undefined;
    const { p25, p50, p75, every: periodMs } = phase.passage!.silenceMs!;
    const waits = waitsIn(phase).filter(({ longestMs }) => longestMs >= 0.7 * p50);
    const isClockwork = phase.settings.flume.length === 0 && periodMs >= 20 && p75 <= 1.15 * p25;
    if (p50 < UNMISTAKABLE_MS && waits.length === 0 && !isClockwork) return undefined;
    const { latency, shipperMs = latency.mean } = phase;
    const cures = [...new Set(waits.map(({ cure }) => cure))].join("");
    return {
      costMs: Math.min(shipperMs, Math.max(periodMs, p75) / 2),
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

/** Most of the time nothing arrives, in silences of one length, and latency is spread over that length. */
function isSawtooth(phase: PhaseEvidence): boolean {
  const { passage, latency, durationMs, settings, record } = phase;
  if (!passage?.silenceMs) return false;
  const { p25, p50: periodMs, p75 } = passage.silenceMs;
  const isRegular = p75 <= 2 * periodMs && durationMs >= (p25 >= 0.4 * periodMs ? 1.9 : 3) * periodMs;
  const isSpread = latency.p50 - latency.min >= 0.25 * periodMs && latency.p95 - latency.min >= 0.6 * periodMs;
  // The load's own gaps, our hand-over of spooled files, a CPU quota and a collector all make teeth too.
  const hasGaps = record.setup.workload.phases[phase.index]!.steps?.rates.some((rate) => rate * periodMs < 1000);
  const isStopped = Math.max(phase.usual("throttled") ?? 0, phase.usual("gcTime") ?? 0) > 25;
  const isOurs = hasGaps || periodMs <= 1.5 * settings.handOverMs;
  return isRegular && isSpread && !isOurs && !isStopped;
}

function waitsIn({ settings, figures }: PhaseEvidence): Wait[] {
  const setting = (part: FlumePart, key: string, fallback: number, values: Record<string, number>): Wait => {
    const longestMs = numberIn(part, fallback, key);
    const origin = part.settings[key] ? "" : ", by default";
    const says = `${part.prefix}.${key} is ${formatCount(longestMs)} ms${origin}.`;
    return { longestMs, says, cure: assignments([part], values) };
  };
  const backoff = { backoffSleepIncrement: 1, maxBackoffSleep: 1 };
  const fetching = { ...backoff, batchDurationMillis: 3, "kafka.consumer.fetch.max.wait.ms": 1 };
  const isDrained = ({ prefix }: FlumePart): boolean =>
    partsOf(settings, "sinks").some((sink) => prefix.endsWith(`.${sink.settings.channel}`));
  return [
    ...partsOf(settings, "sources", "taildir").map((part) => setting(part, "maxBackoffSleep", 5000, backoff)),
    ...partsOf(settings, "sources", "kafka").map((part) => setting(part, "batchDurationMillis", 1000, fetching)),
    ...partsOf(settings, "sources", "spooldir").map((part) => setting(part, "pollDelay", 500, { pollDelay: 1 })),
    ...partsOf(settings, "sources", "exec")
      .filter((part) => numberIn(part, 20, "batchSize") > 1)
      .map((part) => setting(part, "batchTimeout", 3000, { batchSize: 1 })),
    ...partsOf(settings, "sinks", "avro", "thrift").map((part) => ({
      longestMs: (1000 * (numberIn(part, 100, "batch-size") - 1)) / figures.expectedPerSecond,
      says: `${part.prefix} sends only when its batch is full.`,
      cure: assignments([part], { "batch-size": 1 }),
    })),
    ...partsOf(settings, "channels", "memory", "file")
      .filter(isDrained)
      .flatMap((part) => sinkSleep(part, figures.latencyMs.max!)),
  ];
}

/** A sink sleeps after a take that comes back empty: from a memory channel after `keep-alive`, from a file at once. */
function sinkSleep(channel: FlumePart, slowestMs: number): Wait[] {
  const { prefix, type } = channel;
  const keepAlive = type === "file" ? 0 : numberIn(channel, 3, "keep-alive");
  if (slowestMs < Math.max(1, keepAlive) * 900) return [];
  const memory = assignments([channel], { ...(type === "file" && { type: "memory" }), "keep-alive": 3600 });
  const warning = type === "file" ? "\nA crash then loses what the channel holds. A Kafka channel keeps it." : "";
  const when = keepAlive > 0 ? `has been empty for ${keepAlive} s` : "is empty";
  return [{ longestMs: SINK_SLEEP_MS, says: `The sink sleeps 1-5 s when ${prefix} ${when}.`, cure: memory + warning }];
}

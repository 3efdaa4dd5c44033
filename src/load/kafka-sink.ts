import type { Clock } from "../clock/clock.js";
import { type Failure, messageOf } from "../failure/failure.js";
import type { Access } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import { loadCompressor } from "../kafka/compressors.js";
import { ProduceQueue, type ProducerSettings } from "../kafka/produce-queue.js";
import { Producer } from "../kafka/producer.js";
import { formatBytes, formatDuration } from "../record/units.js";
import type { Content } from "./content.js";
import { Saturated, type Sink } from "./sink.js";

/** As long as Kafka's own producer keeps trying. */
const DELIVERY_LIMIT_MS = 120_000;
/** While it only awaits answers, nothing is held up by looking this seldom. */
const IDLE_LOOK_US = 20_000;

export interface KafkaTarget {
  access: Access;
  topic: string;
  producer: ProducerSettings;
}

/** Each stream is a partition. Lines wait in a bounded queue, already stamped, so a slow broker shows as latency. */
export async function openKafkaSink(
  { access, topic, producer: settings }: KafkaTarget,
  streams: number,
  clock: Clock,
  onFailure: (failure: Failure) => void,
): Promise<Sink> {
  const queue = new ProduceQueue(streams, settings, await loadCompressor(settings.compression));
  const producer = new Producer(topic, queue, settings, new Cluster(access), clock, onFailure);
  const saturated = (evidence: string): Saturated => {
    const last = producer.trouble ? ` The last error was: ${messageOf(producer.trouble)}.` : "";
    return new Saturated(0, `Broker saturation: ${evidence}.${last} Lower the rate, or look at the cluster.`);
  };
  const limitMs = DELIVERY_LIMIT_MS + (settings.outageMs ?? 0);
  let checkAgeAtUs = 0;
  return {
    hasSockets: true,
    write(stream: number, { bytes, starts }: Content, from: number, to: number) {
      if (queue.bytes > settings.queueBytes)
        throw saturated(`the send queue of ${formatBytes(settings.queueBytes)} overflowed`);
      queue.append(stream, bytes, starts, from, to, clock());
    },
    tend(nowUs) {
      if (queue.bytes === 0) return Number.POSITIVE_INFINITY;
      if (nowUs > checkAgeAtUs) {
        checkAgeAtUs = nowUs + 1_000_000;
        if (nowUs - queue.oldestUs() > limitMs * 1000)
          throw saturated(`a batch went unacknowledged for ${formatDuration(limitMs)}`);
      }
      return Math.min(producer.send(clock()), nowUs + IDLE_LOOK_US);
    },
  };
}

import type { OwnKafka } from "../scenario/plan-kafka.js";

/** A topic of ours keeps about this much. The reader is seconds behind at most, and says so if it misses any. */
const TOPIC_BYTES = 2e9;
const SMALLEST_SEGMENT_BYTES = 2 ** 20;
/** A record's own header, and room for an envelope around the line. */
const RECORD_OVERHEAD = 1.25;
/** For each node: its metadata log and indexes. */
const SPARE_BYTES = 50e6;

/** A hot partition may take all the load, so with many partitions each still keeps a fair part of the whole. */
function retainedBytes(partitions: number): number {
  return Math.round(TOPIC_BYTES / Math.min(partitions, 8));
}

export function boundedTopicConfig(partitions: number): Record<string, string> {
  const retained = retainedBytes(partitions);
  return {
    "retention.bytes": String(retained),
    "segment.bytes": String(Math.max(SMALLEST_SEGMENT_BYTES, Math.round(retained / 4))),
    // Some shippers stamp records with the time in the line's text, which would age them out at once.
    "retention.ms": "-1",
  };
}

/** The most that our cluster holds of a load of `bytes`. Every replica is on the same disk. */
export function brokerDiskBytes({ nodes, partitions, replicas }: OwnKafka, bytes: number): number {
  const mostKept = 1.5 * retainedBytes(partitions) * partitions;
  return Math.min(bytes * RECORD_OVERHEAD, mostKept) * replicas + SPARE_BYTES * nodes;
}

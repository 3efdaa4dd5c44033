import { BATCH } from "./batch-layout.js";
import { CODECS, type Codec, type Compressor } from "./compressors.js";
import type { Acks } from "./produce.js";
import { type BatchIdentity, ProduceBatch, RECORD_OVERHEAD } from "./produce-batch.js";

export interface ProducerSettings {
  acks: Acks;
  lingerMs: number;
  batchBytes: number;
  compression: Codec;
  /** How many different keys each partition's records take turns at; 0 for none. */
  keys: number;
  /** Requests awaiting an answer, for each broker. */
  inFlight: number;
  queueBytes: number;
  /** The longest that a fault may keep the broker away. */
  outageMs?: number;
}

interface Partition {
  /** Not yet acknowledged, oldest first. Only the last can be unsealed and still growing. */
  batches: ProduceBatch[];
  sequence: number;
  /** Until then the broker takes any sequence number, so a second batch could get in ahead of a refused first. */
  isKnownToBroker?: true;
  nextKey?: () => number;
}

/** The records that the broker has not acknowledged, in batches, for each partition. It knows no connection. */
export class ProduceQueue {
  bytes = 0;
  /** Without it, batches are not idempotent. */
  identity: Omit<BatchIdentity, "sequence"> | undefined;
  /** The partitions that have a batch waiting to be sent. */
  readonly waiting = new Set<number>();
  private readonly partitions: Partition[];
  private readonly spare: Buffer[] = [];

  constructor(
    partitions: number,
    private readonly settings: ProducerSettings,
    private readonly compress: Compressor,
  ) {
    const { keys } = settings;
    this.partitions = Array.from({ length: partitions }, (_, partition) => {
      let turn = 0;
      // No two partitions share a key, as if the key had chosen the partition.
      return { batches: [], sequence: 0, nextKey: keys > 0 ? () => partition * keys + (turn++ % keys) : undefined };
    });
  }

  append(partition: number, lines: Buffer, starts: Int32Array, from: number, to: number, nowUs: number): void {
    const { batches, nextKey } = this.partitions[partition]!;
    for (let batch = batches.at(-1); from < to; batch = undefined) {
      if (!batch || batch.wire) {
        batch = new ProduceBatch(this.bufferFor(starts[from + 1]! - starts[from]!), nowUs);
        batches.push(batch);
        this.bytes += batch.size;
      }
      const before = batch.size;
      from = batch.append(lines, starts, from, to, nowUs, nextKey);
      this.bytes += batch.size - before;
    }
    this.waiting.add(partition);
  }

  /** When a waiting partition's next batch may go: at once if it is full or a retry, else after lingering. */
  dueUs(partition: number): number {
    const { batches, isKnownToBroker } = this.partitions[partition]!;
    if (this.identity && !isKnownToBroker && batches[0]!.isInFlight) return Number.POSITIVE_INFINITY;
    const batch = batches.find(({ isInFlight }) => !isInFlight)!;
    return batch.wire || batch !== batches.at(-1) ? 0 : batch.openedUs + this.settings.lingerMs * 1000;
  }

  /** A waiting partition's next batch, sealed and marked as in flight. */
  take(partition: number): ProduceBatch {
    const state = this.partitions[partition]!;
    const batch = state.batches.find(({ isInFlight }) => !isInFlight)!;
    if (!batch.wire) {
      const identity = this.identity ? { ...this.identity, sequence: state.sequence } : NO_IDENTITY;
      batch.seal(CODECS.indexOf(this.settings.compression), this.compress, identity);
      state.sequence = (state.sequence + batch.count) % 2 ** 31;
    }
    batch.isInFlight = true;
    if (state.batches.findLast(({ isInFlight }) => !isInFlight) === undefined) this.waiting.delete(partition);
    return batch;
  }

  acknowledge(partition: number, batch: ProduceBatch): void {
    const state = this.partitions[partition]!;
    state.isKnownToBroker = true;
    state.batches.splice(state.batches.indexOf(batch), 1);
    this.bytes -= batch.size;
    if (batch.buffer.length === this.settings.batchBytes) this.spare.push(batch.buffer);
  }

  retry(partition: number, batch: ProduceBatch): void {
    batch.isInFlight = false;
    this.waiting.add(partition);
  }

  /** When the longest-waiting batch was opened. */
  oldestUs(): number {
    return this.partitions.reduce((oldest, { batches }) => Math.min(oldest, batches[0]?.openedUs ?? oldest), Infinity);
  }

  /** A line longer than a batch gets one to itself. */
  private bufferFor(lineBytes: number): Buffer {
    const { batchBytes } = this.settings;
    const needed = BATCH.records + RECORD_OVERHEAD + lineBytes;
    return (needed <= batchBytes && this.spare.pop()) || Buffer.allocUnsafeSlow(Math.max(needed, batchBytes));
  }
}

const NO_IDENTITY: BatchIdentity = { producerId: -1, epoch: -1, sequence: -1 };

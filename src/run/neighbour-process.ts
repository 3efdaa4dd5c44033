import { randomBytes } from "node:crypto";
import { constants, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { clockFrom, takeAnchor } from "../clock/clock.js";
import type { Access } from "../kafka/access.js";
import { readBatches } from "../kafka/batches.js";
import { Cluster } from "../kafka/cluster.js";
import { loadCompressor } from "../kafka/compressors.js";
import { BrokerError } from "../kafka/errors.js";
import { decodeFetch, encodeFetch } from "../kafka/fetch.js";
import { ProduceQueue } from "../kafka/produce-queue.js";
import { Producer } from "../kafka/producer.js";
import type { NeighbourFigures, Neighbours } from "../record/fault.js";
import { compileProducer } from "../scenario/schema-producer.js";

export interface NeighbourSettings extends Neighbours {
  access: Access;
  topic: string;
  partitions: number;
  /** Appears once the topic is filled, and is rewritten from then on. */
  figuresPath: string;
}

const TICK_MS = 5;
const RETRY_MS = 100;
const REPORT_MS = 250;
const CHUNK_BYTES = 256 * 1024;
/** Past this many unacknowledged bytes the producer waits, and falls short of its rate. */
const QUEUE_BYTES = 16e6;

// On a busy machine the generator and the reader come first.
setPriority(constants.priority.PRIORITY_LOW);

const settings: NeighbourSettings = JSON.parse(process.argv[2]!);
const { access, topic, partitions, recordBytes, behindBytes, writeBytesPerSecond, readBytesPerSecond } = settings;
const clock = clockFrom(takeAnchor());
const cluster = new Cluster(access);
const producerSettings = compileProducer();
const queue = new ProduceQueue(partitions, producerSettings, await loadCompressor("none"));
const producer = new Producer(topic, queue, producerSettings, cluster, clock, (failure) => {
  throw failure;
});

const chunkRecords = Math.ceil(CHUNK_BYTES / recordBytes);
// The queue takes lines, and leaves out the last byte of each.
const starts = Int32Array.from({ length: chunkRecords + 1 }, (_, record) => record * (recordBytes + 1));
const chunk = randomBytes(starts.at(-1)!);
let writtenBytes = 0;
let readBytes = 0;

function writeUpTo(bytes: number): void {
  while (writtenBytes < bytes && queue.bytes < QUEUE_BYTES) {
    const due = Math.ceil((bytes - writtenBytes) / recordBytes);
    const records = Math.min(chunkRecords, Math.ceil(due / partitions));
    // Each partition gets the same, so that the consumer finds as much in each.
    for (let partition = 0; partition < partitions; partition++) {
      queue.append(partition, chunk, starts, 0, records, clock());
    }
    writtenBytes += records * recordBytes * partitions;
  }
  producer.send(clock());
}

/** One pass over the older half of what is behind, so that it never comes near the end. */
async function readPass(dueBytes: () => number): Promise<void> {
  const behindRecords = Math.ceil(behindBytes / recordBytes / partitions);
  const [firsts, ends] = [await cluster.offsets(topic, "start"), await cluster.offsets(topic, "end")];
  for (const { partition, leader } of (await cluster.describe(topic)).partitions) {
    using link = await cluster.connect(leader!);
    let offset = Math.max(firsts.get(partition)!, ends.get(partition)! - behindRecords);
    for (const until = (offset + ends.get(partition)!) / 2; offset < until;) {
      while (readBytes > dueBytes()) await sleep(TICK_MS);
      offset = await link.exchange(encodeFetch(topic, [{ partition, offset }], 0), (frame) => {
        const fetched = decodeFetch(frame).partitions[0]!;
        if (fetched.errorCode !== 0) throw new BrokerError(fetched.errorCode);
        readBytes += fetched.end - fetched.start;
        return readBatches(frame, fetched, offset, { record() {} });
      });
    }
  }
}

for (; writtenBytes < behindBytes || queue.bytes > 0; await sleep(1)) writeUpTo(behindBytes);

const [startUs, filledBytes] = [clock(), writtenBytes];
const seconds = (): number => (clock() - startUs) / 1e6;
setInterval(() => writeUpTo(filledBytes + writeBytesPerSecond * seconds()), TICK_MS);
setInterval(() => {
  const rate = (bytes: number): number => Math.max(0, Math.round(bytes / seconds()));
  const figures: NeighbourFigures = {
    write: { target: writeBytesPerSecond, achieved: rate(writtenBytes - filledBytes - queue.bytes) },
    read: { target: readBytesPerSecond, achieved: rate(readBytes) },
  };
  writeFileAtomic.sync(settings.figuresPath, JSON.stringify(figures), { fsync: false });
}, REPORT_MS);
// A fault may take a broker away, and retention the place that was being read.
while (readBytesPerSecond > 0) await readPass(() => readBytesPerSecond * seconds()).catch(() => sleep(RETRY_MS));

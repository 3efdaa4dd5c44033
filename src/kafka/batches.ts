import { crc32c } from "@node-rs/crc32";
import { Failure, messageOf } from "../failure/failure.js";
import { ATTRIBUTES, BATCH } from "./batch-layout.js";
import { decompress } from "./codecs.js";
import { type FetchedPartition, readInt64 } from "./fetch.js";
import { RECORDS } from "./records.js";

export interface RecordVisitor {
  /** Comes before each batch's records. `appendedMs` is 0 unless the topic has LogAppendTime. */
  batch?(firstStampMs: number, appendedMs: number): void;
  /** One committed record, undecoded: its key, value and headers lie between `start` and `end` of `RECORDS`. */
  record(start: number, end: number): void;
}

/** Shows `visitor` every committed record from `offset` on, and returns the offset to fetch next. */
export function readBatches(frame: Buffer, fetched: FetchedPartition, offset: number, visitor: RecordVisitor): number {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const aborted = fetched.aborted.length > 0 ? new AbortedTransactions(fetched) : undefined;
  for (let at = fetched.start; at + BATCH.magic < fetched.end;) {
    const baseOffset = readInt64(frame, at + BATCH.baseOffset);
    const end = at + BATCH.leaderEpoch + view.getUint32(at + BATCH.length);
    try {
      if (end > fetched.end) break; // A response may end in a cut-off batch, which the next one has whole.
      const magic = view.getUint8(at + BATCH.magic);
      if (magic !== 2) throw new Error(`it is in message format ${magic}, and only format 2 (Kafka 0.11 on) is read`);
      if (end < at + BATCH.records) throw new Error("it is shorter than a batch's header");
      if (crc32c(frame.subarray(at + BATCH.attributes, end)) !== view.getUint32(at + BATCH.checksum)) {
        throw new Error("its checksum is wrong");
      }
      const attributes = view.getInt16(at + BATCH.attributes);
      const nextOffset = baseOffset + view.getInt32(at + BATCH.lastOffsetDelta) + 1;
      const isControl = (attributes & ATTRIBUTES.control) !== 0;
      const isAborted =
        (attributes & ATTRIBUTES.transactional) !== 0 &&
        aborted?.covers(readInt64(frame, at + BATCH.producerId), nextOffset, isControl);
      if (!isControl && !isAborted && nextOffset > offset) {
        const count = view.getInt32(at + BATCH.count);
        const codec = attributes & ATTRIBUTES.codec;
        const skip = Math.max(0, offset - baseOffset);
        const appendedMs = attributes & ATTRIBUTES.logAppendTime ? readInt64(frame, at + BATCH.maxTimestamp) : 0;
        visitor.batch?.(readInt64(frame, at + BATCH.baseTimestamp), appendedMs);
        readRecords(decompress(codec, frame.subarray(at + BATCH.records, end)), count, skip, visitor);
      }
      offset = Math.max(offset, nextOffset);
    } catch (error) {
      throw new Failure(
        "broken",
        `The record batch at offset ${baseOffset} of partition ${fetched.partition} cannot be read: ${messageOf(error)}.\n` +
          "No count would be right without it. Check the broker's disk and the producer, and run again.",
      );
    }
    at = end;
  }
  return offset;
}

/** `skip` leaves out the records below that offset delta: a response may begin before the offset asked for. */
function readRecords(end: number, count: number, skip: number, visitor: RecordVisitor): void {
  let at = 0;
  for (; count > 0 && at < end; count--) {
    let byte = RECORDS.getUint8(at++);
    let zigzag = byte & 0x7f;
    for (let shift = 7; byte > 0x7f && shift < 35; shift += 7) {
      byte = RECORDS.getUint8(at++);
      zigzag |= (byte & 0x7f) << shift;
    }
    const recordEnd = at + (zigzag >>> 1);
    if (zigzag & 1 || recordEnd > end) throw new Error("a record's length runs past the batch's end");
    if (skip === 0 || offsetDeltaOf(at) >= skip) visitor.record(at, recordEnd);
    at = recordEnd;
  }
  if (count !== 0 || at !== end) throw new Error("it does not hold the number of records that it says");
}

function offsetDeltaOf(recordStart: number): number {
  let at = recordStart + 1;
  while (RECORDS.getUint8(at++) > 0x7f); // the timestamp delta
  let zigzag = 0;
  for (let shift = 0; ; shift += 7) {
    const byte = RECORDS.getUint8(at++);
    zigzag |= (byte & 0x7f) << shift;
    if (byte <= 0x7f) return zigzag >>> 1;
  }
}

/** A listed transaction covers its producer's batches from its first offset to that producer's next control batch. */
class AbortedTransactions {
  private readonly ahead: FetchedPartition["aborted"];
  private readonly open = new Set<number>();

  constructor({ aborted }: FetchedPartition) {
    this.ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  }

  /** Call it for each transactional batch, in order. */
  covers(producerId: number, nextOffset: number, isControl: boolean): boolean {
    while (this.ahead.length > 0 && this.ahead.at(-1)!.firstOffset < nextOffset) {
      this.open.add(this.ahead.pop()!.producerId);
    }
    return isControl ? this.open.delete(producerId) : this.open.has(producerId);
  }
}

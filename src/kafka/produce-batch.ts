import { crc32c } from "@node-rs/crc32";
import { BATCH } from "./batch-layout.js";
import type { Compressor } from "./compressors.js";
import { writeInt64 } from "./fetch.js";

const KEY_BYTES = 8;

/** The most that a record takes besides its value: five varints, two single bytes and the key. */
export const RECORD_OVERHEAD = 5 * 5 + 2 + KEY_BYTES;

/** An idempotent producer's name for a batch, by which the broker drops one that is sent twice. */
export interface BatchIdentity {
  producerId: number;
  epoch: number;
  sequence: number;
}

function varintBytes(value: number): number {
  return value < 64 ? 1 : ((32 - Math.clz32(value) + 7) / 7) | 0;
}

/** For values from 0 up, whose zigzag form is their double. */
function writeVarint(buffer: Buffer, value: number, at: number): number {
  let rest = value << 1;
  for (; rest > 0x7f; rest >>>= 7) buffer[at++] = (rest & 0x7f) | 0x80;
  buffer[at] = rest;
  return at + 1;
}

/** A record batch, built in place in one buffer. */
export class ProduceBatch {
  count = 0;
  size: number = BATCH.records;
  /** Set by `seal`. */
  wire: Buffer | undefined;
  isInFlight = false;
  private lastMs: number;

  constructor(
    readonly buffer: Buffer,
    readonly openedUs: number,
  ) {
    this.lastMs = Math.floor(openedUs / 1000);
  }

  /**
   * Adds lines from `from` on, without their newlines, for as long as they fit. Returns the first left out.
   * `nextKey` numbers each record's key; without it they have none.
   */
  append(lines: Buffer, starts: Int32Array, from: number, to: number, nowUs: number, nextKey?: () => number): number {
    const { buffer } = this;
    const first = starts[from]!;
    const room = buffer.length - this.size;
    let stop = from;
    while (stop < to && starts[stop + 1]! - first + (stop + 1 - from) * RECORD_OVERHEAD <= room) stop++;
    // One copy brings the lines in, far enough ahead that moving each back to its place overwrites none.
    const shift = this.size + (stop - from) * RECORD_OVERHEAD - first;
    if (stop > from) lines.copy(buffer, first + shift, first, starts[stop]);

    this.lastMs = Math.floor(nowUs / 1000);
    const timeDelta = this.lastMs - Math.floor(this.openedUs / 1000);
    const fixedBytes = 3 + varintBytes(timeDelta) + (nextKey ? KEY_BYTES : 0);
    let at = this.size;
    for (let line = from; line < stop; line++) {
      const start = starts[line]! + shift;
      const length = starts[line + 1]! - starts[line]! - 1;
      at = writeVarint(buffer, fixedBytes + varintBytes(this.count) + varintBytes(length) + length, at);
      buffer[at] = 0;
      at = writeVarint(buffer, this.count++, writeVarint(buffer, timeDelta, at + 1));
      if (nextKey) {
        at = writeVarint(buffer, KEY_BYTES, at) + KEY_BYTES;
        for (let key = nextKey(), digit = 1; digit <= KEY_BYTES; digit++, key = (key / 10) | 0) {
          buffer[at - digit] = 0x30 + (key % 10);
        }
      } else buffer[at++] = 1; // -1, no key
      at = writeVarint(buffer, length, at);
      buffer.copyWithin(at, start, start + length);
      at += length;
      buffer[at++] = 0; // no headers
    }
    this.size = at;
    return stop;
  }

  seal(codec: number, compress: Compressor, { producerId, epoch, sequence }: BatchIdentity): Buffer {
    const plain = this.buffer.subarray(0, this.size);
    const wire =
      codec === 0 ? plain : Buffer.concat([plain.subarray(0, BATCH.records), compress(plain.subarray(BATCH.records))]);
    writeInt64(wire, 0, BATCH.baseOffset);
    wire.writeInt32BE(wire.length - BATCH.leaderEpoch, BATCH.length);
    wire.writeInt32BE(-1, BATCH.leaderEpoch);
    wire.writeInt8(2, BATCH.magic);
    wire.writeInt16BE(codec, BATCH.attributes);
    wire.writeInt32BE(this.count - 1, BATCH.lastOffsetDelta);
    writeInt64(wire, Math.floor(this.openedUs / 1000), BATCH.baseTimestamp);
    writeInt64(wire, this.lastMs, BATCH.maxTimestamp);
    wire.writeInt32BE(sequence, wire.writeInt16BE(epoch, writeInt64(wire, producerId, BATCH.producerId)));
    wire.writeInt32BE(this.count, BATCH.count);
    wire.writeUInt32BE(crc32c(wire.subarray(BATCH.attributes)), BATCH.checksum);
    this.wire = wire;
    return wire;
  }
}

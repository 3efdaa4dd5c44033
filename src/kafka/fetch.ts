import { BrokerError } from "./errors.js";
import { REQUEST_HEADER_BYTES, RESPONSE_HEADER_BYTES, writeRequestHeader } from "./link.js";

const FETCH = 1;
/** The last version that a follower refuses. It would answer 11, and keep the reader behind after a leader moves. */
const VERSION = 10;
const READ_COMMITTED = 1;

/** The broker answers as soon as it has one byte, so this only bounds an idle poll. */
const MAX_WAIT_MS = 250;
const MAX_BYTES = 4 * 1024 * 1024;
const MAX_PARTITION_BYTES = 1024 * 1024;

export interface Position {
  partition: number;
  offset: number;
}

export interface AbortedTransaction {
  producerId: number;
  firstOffset: number;
}

export interface FetchedPartition {
  partition: number;
  errorCode: number;
  /** The offset after the last record that may be read now. */
  endOffset: number;
  /** Past `endOffset` while a transaction is open, since that holds back every later record. */
  highWatermark: number;
  aborted: AbortedTransaction[];
  /** Where its record batches lie in the frame. */
  start: number;
  end: number;
}

export interface FetchResponse {
  throttleMs: number;
  partitions: FetchedPartition[];
}

export function speaksOurFetch({ apiKey, maxVersion }: { apiKey: number; maxVersion: number }): boolean {
  return apiKey === FETCH && maxVersion >= VERSION;
}

export function readInt64(buffer: Buffer, at: number): number {
  return buffer.readInt32BE(at) * 2 ** 32 + buffer.readUInt32BE(at + 4);
}

export function writeInt64(buffer: Buffer, value: number, at: number): number {
  buffer.writeInt32BE(Math.floor(value / 2 ** 32), at);
  return buffer.writeUInt32BE(value >>> 0, at + 4);
}

/** The broker fills its answer in the order asked, so callers vary `first` to starve no partition. */
export function encodeFetch(topic: string, positions: readonly Position[], first: number): Buffer {
  const frame = Buffer.allocUnsafe(REQUEST_HEADER_BYTES + 39 + topic.length + positions.length * 28);
  writeRequestHeader(frame, FETCH, VERSION);
  let at = frame.writeInt32BE(-1, REQUEST_HEADER_BYTES); // not a replica
  at = frame.writeInt32BE(MAX_WAIT_MS, at);
  at = frame.writeInt32BE(1, at);
  at = frame.writeInt32BE(MAX_BYTES, at);
  at = frame.writeInt8(READ_COMMITTED, at);
  at = frame.writeInt32BE(0, at); // no session
  at = frame.writeInt32BE(-1, at);
  at = frame.writeInt32BE(1, at);
  at = frame.writeInt16BE(topic.length, at);
  at += frame.write(topic, at, "latin1");
  at = frame.writeInt32BE(positions.length, at);
  for (let index = 0; index < positions.length; index++) {
    const { partition, offset } = positions[(first + index) % positions.length]!;
    at = frame.writeInt32BE(partition, at);
    at = frame.writeInt32BE(-1, at); // any leader epoch
    at = writeInt64(frame, offset, at);
    at = writeInt64(frame, -1, at); // a follower's log start
    at = frame.writeInt32BE(MAX_PARTITION_BYTES, at);
  }
  frame.writeInt32BE(0, at); // nothing to forget
  return frame;
}

export function decodeFetch(frame: Buffer): FetchResponse {
  let at = RESPONSE_HEADER_BYTES;
  const throttleMs = frame.readInt32BE(at);
  const errorCode = frame.readInt16BE(at + 4);
  if (errorCode !== 0) throw new BrokerError(errorCode);
  const partitions: FetchedPartition[] = [];
  let topics = frame.readInt32BE(at + 10);
  for (at += 14; topics > 0; topics--) {
    at += 2 + frame.readUInt16BE(at);
    let count = frame.readInt32BE(at);
    for (at += 4; count > 0; count--) {
      const head = at;
      const aborted: AbortedTransaction[] = [];
      let abortedCount = frame.readInt32BE(at + 30);
      for (at += 34; abortedCount > 0; abortedCount--, at += 16) {
        aborted.push({ producerId: readInt64(frame, at), firstOffset: readInt64(frame, at + 8) });
      }
      const start = at + 4;
      at = start + Math.max(0, frame.readInt32BE(at));
      if (at > frame.length) throw new RangeError("a fetch response ends before its records do");
      partitions.push({
        partition: frame.readInt32BE(head),
        errorCode: frame.readInt16BE(head + 4),
        endOffset: readInt64(frame, head + 14),
        highWatermark: readInt64(frame, head + 6),
        aborted,
        start,
        end: at,
      });
    }
  }
  return { throttleMs, partitions };
}

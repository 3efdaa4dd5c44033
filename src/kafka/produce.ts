import { BrokerError } from "./errors.js";
import { readInt64 } from "./fetch.js";
import { type Link, REQUEST_HEADER_BYTES, RESPONSE_HEADER_BYTES, writeRequestHeader } from "./link.js";
import type { BatchIdentity } from "./produce-batch.js";

const PRODUCE = 0;
/** The first version that carries zstd. */
const VERSION = 7;
const INIT_PRODUCER_ID = 22;
const REPLICATION_TIMEOUT_MS = 20_000;

export type Acks = 0 | 1 | -1;

export interface PartitionBatch {
  partition: number;
  wire: Buffer;
}

export function produceBytes(topic: string, batches: readonly PartitionBatch[]): number {
  return batches.reduce((bytes, { wire }) => bytes + 8 + wire.length, REQUEST_HEADER_BYTES + 18 + topic.length);
}

/** `frame` is exactly `produceBytes` long. */
export function encodeProduce(frame: Buffer, topic: string, acks: Acks, batches: readonly PartitionBatch[]): Buffer {
  writeRequestHeader(frame, PRODUCE, VERSION);
  let at = frame.writeInt16BE(-1, REQUEST_HEADER_BYTES); // no transaction
  at = frame.writeInt16BE(acks, at);
  at = frame.writeInt32BE(REPLICATION_TIMEOUT_MS, at);
  at = frame.writeInt32BE(1, at);
  at = frame.writeInt16BE(topic.length, at);
  at += frame.write(topic, at, "latin1");
  at = frame.writeInt32BE(batches.length, at);
  for (const { partition, wire } of batches) {
    at = frame.writeInt32BE(wire.length, frame.writeInt32BE(partition, at));
    frame.set(wire, at);
    at += wire.length;
  }
  return frame;
}

/** `errors` has the code of each partition that has one. */
export function decodeProduce(frame: Buffer): { errors: Map<number, number>; throttleMs: number } {
  const errors = new Map<number, number>();
  let at = RESPONSE_HEADER_BYTES + 4;
  at += 2 + frame.readUInt16BE(at);
  let count = frame.readInt32BE(at);
  for (at += 4; count > 0; count--, at += 30) {
    const errorCode = frame.readInt16BE(at + 4);
    if (errorCode !== 0) errors.set(frame.readInt32BE(at), errorCode);
  }
  return { errors, throttleMs: frame.readInt32BE(at) };
}

export function requestProducerId(link: Link): Promise<Omit<BatchIdentity, "sequence">> {
  const request = Buffer.alloc(REQUEST_HEADER_BYTES + 6, 0xff); // no transaction, and so no time limit
  writeRequestHeader(request, INIT_PRODUCER_ID, 1);
  return link.exchange(request, (frame) => {
    const errorCode = frame.readInt16BE(RESPONSE_HEADER_BYTES + 4);
    if (errorCode !== 0) throw new BrokerError(errorCode);
    return {
      producerId: readInt64(frame, RESPONSE_HEADER_BYTES + 6),
      epoch: frame.readInt16BE(RESPONSE_HEADER_BYTES + 14),
    };
  });
}

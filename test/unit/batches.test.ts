import { crc32c } from "@node-rs/crc32";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/failure/failure.js";
import { readBatches } from "../../src/kafka/batches.js";
import { CODECS, loadCompressor } from "../../src/kafka/compressors.js";
import { Frames } from "../../src/kafka/frames.js";
import { ProduceBatch } from "../../src/kafka/produce-batch.js";
import { RECORDS } from "../../src/kafka/records.js";

const compressors = await Promise.all(CODECS.map(loadCompressor));

function batchOf(values, { baseOffset = 0, codec = 0 } = {}) {
  const starts = [0];
  for (const value of values) starts.push(starts.at(-1) + value.length + 1);
  const batch = new ProduceBatch(Buffer.alloc(starts.at(-1) + 100 * values.length + 100), 0);
  batch.append(Buffer.from(values.map((value) => `${value}\n`).join("")), Int32Array.from(starts), 0, values.length, 0);
  const wire = batch.seal(codec, compressors[codec], { producerId: -1, epoch: -1, sequence: -1 });
  wire.writeBigInt64BE(BigInt(baseOffset));
  return wire;
}

function read(frame, offset = 0) {
  const values = [];
  const record = (start, end) =>
    values.push(
      /<.*>/.exec(Buffer.from(RECORDS.buffer, start, end - start).toString("latin1"))?.[0].replace(/.*</, "<"),
    );
  const next = readBatches(frame, { partition: 0, aborted: [], start: 0, end: frame.length }, offset, { record });
  return { values, next };
}

test("records come back whole and in order, in every codec", async () => {
  const values = fc.array(
    fc.nat(20_000).map((size) => `<${"x".repeat(size % 7 === 0 ? size : size % 150)}>`),
    { minLength: 1, maxLength: 100, size: "max" },
  );
  await fc.assert(
    fc.property(values, fc.nat(CODECS.length - 1), (sent, codec) => {
      expect(read(batchOf(sent, { codec }))).toEqual({ values: sent, next: sent.length });
    }),
    { numRuns: 40 },
  );
});

test("a response may begin before the offset asked for, and end in a cut-off batch", () => {
  const last = batchOf(["<d>"], { baseOffset: 13 });
  for (let cut = 0; cut < last.length; cut++) {
    const frame = Buffer.concat([batchOf(["<a>", "<b>", "<c>"], { baseOffset: 10 }), last.subarray(0, cut)]);
    expect(read(frame, 11)).toEqual({ values: ["<b>", "<c>"], next: 13 });
  }
});

test("a changed byte is an error, never a wrong count", () => {
  const whole = batchOf(["<a>", "<b>"]);
  for (let at = 16; at < whole.length; at++) {
    const frame = Buffer.from(whole);
    frame[at] ^= 0x40;
    expect(() => read(frame)).toThrow(/offset 0 of partition 0 cannot be read/);
  }
});

test("nonsense under a right checksum is a clear error too, in every codec", async () => {
  await fc.assert(
    fc.property(fc.nat(7), fc.uint8Array({ minLength: 1, maxLength: 60 }), (codec, nonsense) => {
      const frame = Buffer.concat([batchOf(Array(99).fill("<a>")).subarray(0, 61), nonsense]);
      frame.writeInt32BE(frame.length - 12, 8);
      frame.writeInt16BE(codec, 21);
      frame.writeUInt32BE(crc32c(frame.subarray(21)), 17);
      expect(() => read(frame)).toThrow(Failure);
    }),
    { numRuns: 300 },
  );
});

test("frames come out whole however the bytes are cut", async () => {
  const sizes = fc.array(fc.oneof(fc.integer({ min: 4, max: 50 }), fc.integer({ min: 60_000, max: 200_000 })), {
    maxLength: 5,
  });
  await fc.assert(
    fc.property(
      sizes,
      fc.iterator(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 300_000 })), {
        minLength: Infinity,
      }),
      (each, cuts) => {
        const sent = each.map((size, index) => {
          const frame = Buffer.alloc(4 + size, `frame ${index}`);
          frame.writeInt32BE(size);
          return frame.toString("latin1");
        });
        const received = [];
        const frames = new Frames((frame) => received.push(frame.toString("latin1")));
        const stream = Buffer.from(sent.join(""), "latin1");
        for (let at = 0; at < stream.length;) {
          const bytes = stream.copy(frames.space(), 0, at, Math.min(stream.length, at + cuts.next().value));
          frames.received(bytes);
          at += bytes;
        }
        expect(received).toEqual(sent);
      },
    ),
    { numRuns: 40 },
  );
});

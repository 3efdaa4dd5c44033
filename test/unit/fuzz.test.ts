// Each parser of ours, given good input with pieces changed. It must give an answer that makes sense, or its own error.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fromGenerator } from "../../src/fleet/messages.js";
import { decompress } from "../../src/kafka/codecs.js";
import { CODECS, loadCompressor } from "../../src/kafka/compressors.js";
import { decodeFetch } from "../../src/kafka/fetch.js";
import { GcLines } from "../../src/probes/gc-lines.js";
import { parseSelector, readPrometheus } from "../../src/scenario/prometheus-text.js";
import { parseThreshold } from "../../src/scenario/thresholds.js";
import { phase } from "../support/lines.js";

const RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

/** One of `samples`, with a few spans dropped, repeated many times, or replaced. */
function mutated(...samples) {
  const edit = fc.tuple(fc.nat(), fc.nat(6), fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom(0, 2, 500)));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 3 })).map(([sample, edits]) =>
    edits.reduce((text, [place, length, change]) => {
      const at = place % (text.length + 1);
      const span = typeof change === "string" ? change : text.slice(at, at + length).repeat(change);
      return text.slice(0, at) + span + text.slice(at + length);
    }, sample),
  );
}

test("a threshold has a finite limit, or an error that is no crash", async () => {
  const phases = [phase("calm", 10, 600), phase("burst", 10, 600)];
  const texts = mutated(
    "burst.p99 < 500ms",
    "lost <= 0.1%",
    "rate >= 10k",
    "stop if p99 > 2x calm over 30s for 2m",
    "cpu < 0.5",
  );
  await fc.assert(
    fc.property(texts, (text) => {
      let threshold = { limit: 0 };
      try {
        threshold = parseThreshold(text, phases);
      } catch (error) {
        expect(error.name).toBe("Error");
      }
      expect(Number.isFinite(threshold.limit) && threshold.limit >= 0).toBe(true);
    }),
    RUNS,
  );
});

test("a GC log gives only finite pauses, sizes and times", async () => {
  const lines = mutated(
    "[2027-01-04T10:00:00.123+0000][1.234s][gc] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(256M) 2.345ms",
    "2027-01-04T10:00:00.123+0000: 1.234: [Full GC (Ergonomics) [PSYoungGen: 512K->0K(9216K)] 900K->700K(19456K), 0.0123 secs]",
  );
  await fc.assert(
    fc.property(fc.array(lines, { maxLength: 4 }), (log) => {
      const reader = new GcLines();
      for (const { pause, heapBytes, stamp } of log.flatMap((line) => reader.take(line) ?? [])) {
        const numbers = [pause?.ms, heapBytes, stamp.epochMs, stamp.uptimeMs].filter((each) => each !== undefined);
        expect(numbers.filter((each) => !Number.isFinite(each))).toEqual([]);
      }
    }),
    RUNS,
  );
});

test("a page of metrics gives a number, and the line that was left whole still counts", async () => {
  await fc.assert(
    fc.property(mutated('# TYPE other gauge\nother{a="x\\"y",b="2"} 1.5e3 17\n'), (noise) => {
      expect(readPrometheus(`queue{stage="out"} 7\n${noise}`, parseSelector('queue{stage="out"}'))).toBe(7);
    }),
    RUNS,
  );
});

test("a control message that passes has only counts that are whole and not negative", async () => {
  const event = { kind: "written", written: 12, atUs: 1, seconds: [{ second: 0, lines: 12, lags: [3, 9] }] };
  const message = JSON.stringify({ kind: "post", post: { first: 0, received: 0, items: [{ kind: "event", event }] } });
  const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
  await fc.assert(
    fc.property(mutated(message), (text) => {
      const { data } = fromGenerator.safeParse(JSON.parse(isJson(text) ? text : message));
      const counts = data?.post.items.flatMap(({ event }) => [
        event.written,
        ...event.seconds.flatMap(({ lags }) => lags),
      ]);
      expect((counts ?? []).every(isCount)).toBe(true);
    }),
    RUNS,
  );
});

function isJson(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

test("a fetch response never points outside itself", async () => {
  const words = fc.array(fc.oneof(fc.nat(3), fc.integer()), { maxLength: 30 });
  await fc.assert(
    fc.property(words, (rest) => {
      // No error, one topic with an empty name, and then anything.
      const frame = Buffer.concat([Buffer.alloc(24), Buffer.from(Int32Array.from(rest).buffer).swap32()]);
      frame.writeInt32BE(1, 18);
      let partitions = [];
      try {
        ({ partitions } = decodeFetch(frame));
      } catch (error) {
        expect(error).toBeInstanceOf(RangeError);
      }
      expect(partitions.filter(({ start, end }) => start > end || end > frame.length)).toEqual([]);
    }),
    RUNS,
  );
});

test.each([1, 2, 3, 4])("a decompression bomb is refused, in codec %i", async (codec) => {
  const block = Buffer.from((await loadCompressor(CODECS[codec]))(Buffer.alloc(4 * 2 ** 20)));
  // Each is 4 GB: lz4 as one frame of many blocks, snappy as a claim, and the others as frame after frame.
  const bombs = {
    lz4: () => Buffer.concat([block.subarray(0, 7), ...Array(1000).fill(block.subarray(7, -4)), Buffer.alloc(4)]),
    snappy: () => Buffer.from([0xff, 0xff, 0xff, 0xff, 0x0f, 0, 0]),
  };
  const bomb = bombs[CODECS[codec]]?.() ?? Buffer.concat(Array(1000).fill(block));
  expect(() => decompress(codec, bomb)).toThrow(/unpacks to over 256 MiB|larger than 268435456 bytes/);
});

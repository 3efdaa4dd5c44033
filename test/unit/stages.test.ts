import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RecordTimes } from "../../src/kafka/record-times.js";
import { RouteTally } from "../../src/measure/route-tally.js";
import { recurrenceUs, Silences } from "../../src/measure/silences.js";
import { held } from "../support/lines.js";
import { FLUME_WITNESSES, kafkaRecord, travel } from "../support/travel.js";

const typical = ({ stages }) =>
  Object.fromEntries(stages.total.map(({ name, typicalMs }) => [name, Math.round(typicalMs)]));
const causes = ({ stages }) => Object.fromEntries(stages.missing.map(({ stage, cause }) => [stage, cause]));
const steady = () => ({ reading: 10, channel: 20, producing: 30, delivery: 40 });
const elsewhere = (sharesClock) => ({
  ...FLUME_WITNESSES,
  sharesClock: { shipper: true, broker: true, ...sharesClock },
});

test("typical lines and the slowest 1% each get their own split, which adds up to their latency", () => {
  const { record } = travel((line) => ({ ...steady(), ...(line % 50 === 0 && { delivery: 940 }) }));
  expect(typical(record)).toEqual(steady());
  expect(record.stages.total.map(({ slowestMs }) => Math.round(slowestMs))).toEqual([10, 20, 30, 940]);
  expect(record.stages.total.reduce((sum, { meanMs }) => sum + meanMs, 0)).toBeCloseTo(record.total.latencyMs.mean, 2);
  expect(record.stages.missing).toEqual([]);
});

test("under CreateTime there is no append time, and none is invented", () => {
  const { record } = travel(() => ({ ...steady(), appendedMs: 0 }));
  expect(typical(record)).toEqual({ reading: 10, channel: 20, "producing and delivery": 70 });
  expect(causes(record)).toEqual({ delivery: expect.stringContaining("LogAppendTime") });
});

test("a stamp of unknown meaning is not called the hand-over, and one of whole seconds is not used", () => {
  const witnesses = { ...FLUME_WITNESSES, stamp: "unknown", header: undefined };
  const unknown = travel(steady, { witnesses }).record;
  expect(typical(unknown)).toEqual({ shipper: 30, "queueing and producing": 30, delivery: 40 });
  expect(Object.keys(causes(unknown))).toEqual(["producing"]);

  const coarse = travel(() => ({ ...steady(), stamp: (ms) => ms - (ms % 1000) }), { witnesses }).record;
  expect(typical(coarse)).toEqual({ "shipper and producing": 60, delivery: 40 });
  expect(causes(coarse).shipper).toMatch(/before the line was created/);
  expect(coarse.stages.phases[0].batches).toBeUndefined();
});

test("another machine's clock is used only as far as the order of events bounds its error", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -150, max: 150 }), fc.boolean(), (skewMs, hasFastLine) => {
      const journey = (line) => ({
        ...steady(),
        ...(hasFastLine && line === 7 && { producing: 1, delivery: 1 }),
        skewMs,
      });
      const { record } = travel(journey, { witnesses: elsewhere({ broker: false }), seconds: 1 });
      const { delivery } = typical(record);
      if (delivery === undefined) expect(hasFastLine && Math.abs(skewMs) < 5).toBe(false);
      else expect(Math.abs(delivery - 40)).toBeLessThanOrEqual(Math.min(11, record.stages.withinMs + 0.5));
    }),
    {
      numRuns: 30,
      examples: [
        [0, true],
        [3, true],
        [20, false],
      ],
    },
  );
});

test("a record's times are found past any key, value and other headers, and nonsense does not throw", async () => {
  const times = new RecordTimes();
  const read = (bytes) => [times.deltaMs(0, held(bytes)), times.headerMs(0, held(bytes))];
  await fc.assert(
    fc.property(fc.integer({ min: -2e12, max: 2e12 }), fc.string({ maxLength: 300, size: "max" }), (deltaMs, text) => {
      const headers = { a: `x${text}`, at: "1800000000123", z: "1234567890abc" };
      expect(read(kafkaRecord(text, deltaMs, headers))).toEqual([deltaMs, 1_800_000_000_123]);
      expect(read(kafkaRecord("1800000000123", deltaMs))).toEqual([deltaMs, 0]);
    }),
  );
  expect(read(kafkaRecord("", 0, { a: "1800000000123", b: "1800000000456" }))).toEqual([0, 0]);
  await fc.assert(fc.property(fc.uint8Array({ minLength: 1 }), (bytes) => read(bytes).every(Number.isFinite)));
});

test("a timer's period includes its bursts", () => {
  const silences = new Silences();
  for (let tooth = 0; tooth < 200; tooth++) {
    for (let ms = 0; ms < 100; ms++) silences.arrive(1e9 + (tooth * 400 + ms) * 1000);
  }
  expect(recurrenceUs(silences.gaps) / 400_000).toBeCloseTo(1, 1);
});

test("of a thousand partitions the slowest and the busiest are listed, and all count for brokers and imbalance", () => {
  const routes = new RouteTally();
  for (let partition = 0; partition < 1000; partition++) {
    routes
      .of(partition, partition % 2)
      .record(partition === 3 ? 10 : 1000 + partition * 100, partition === 3 ? 1001 : 1);
  }
  const { partitions, partitionCount, brokers, imbalance } = routes.figures({ partitions: 1000, nodes: 2 });
  expect([partitionCount, partitions.length]).toEqual([1000, 64]);
  expect(partitions.map(({ partition }) => partition)).toEqual(expect.arrayContaining([3, 999]));
  expect(brokers.map(({ lines }) => lines)).toEqual([500, 1500]);
  expect(imbalance).toEqual({ partitions: 500.5, brokers: 1.5 });
});

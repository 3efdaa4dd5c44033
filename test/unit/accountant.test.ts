import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FILTERED_TAG, PROBE_TAG } from "../../src/marker/marker.js";
import { SeenLines } from "../../src/measure/seen-lines.js";
import { counting, marker, phase, START_US, writingsOf } from "../support/lines.js";

const STEADY = [phase("steady", 1, 1)];

/** An arrival is a sequence number, or one with its partition. */
function account({ written, arrived, drained = true }) {
  const { accountant, arrive } = counting();
  for (const arrival of arrived) {
    const [sequence, partition] = [arrival].flat();
    arrive(marker({ sequence }), { partition });
  }
  const writings = writingsOf(STEADY, [written]);
  const { lostRanges } = accountant.missing(writings);
  return {
    ...accountant.settle(writings, drained).total().figures(),
    ranges: lostRanges.map(({ from, to }) => [from, to]),
  };
}

test("a duplicate does not hide a lost line", () => {
  expect(account({ written: 3, arrived: [0, 0, 2] })).toMatchObject({ delivered: 2, lost: 1, duplicates: 1 });
});

test("a lost tail shows", () => {
  expect(account({ written: 5, arrived: [0, 2] })).toMatchObject({
    lost: 3,
    ranges: [
      [1, 1],
      [3, 4],
    ],
  });
});

test("a reordered line is neither lost nor duplicated", () => {
  expect(account({ written: 3, arrived: [0, 2, 1] })).toMatchObject({ reordered: 1, lost: 0, duplicates: 0 });
});

test("order is judged within a partition, and duplicates across them", () => {
  expect(
    account({
      written: 2,
      arrived: [
        [1, 0],
        [0, 1],
        [1, 1],
      ],
    }),
  ).toMatchObject({ reordered: 0, duplicates: 1 });
});

test("a replay is duplicates, and not reordering", () => {
  expect(account({ written: 3, arrived: [0, 1, 2, 0, 1, 2] })).toMatchObject({ reordered: 0, duplicates: 3 });
});

test("without a drain, outstanding lines are pending", () => {
  expect(account({ written: 3, arrived: [0], drained: false })).toMatchObject({ lost: 0, pending: 2 });
});

test("any history is counted as a plain tally would count it", async () => {
  const arrivals = fc.array(fc.tuple(fc.nat(29), fc.nat(2)), { maxLength: 60 });
  await fc.assert(
    fc.property(arrivals, (arrived) => {
      const isFirst = ([sequence], at) => arrived.findIndex(([other]) => other === sequence) === at;
      const isOvertaken = ([sequence, partition], at) =>
        arrived.slice(0, at).some(([other, where]) => where === partition && other > sequence);
      const delivered = arrived.filter(isFirst).length;
      expect(account({ written: 30, arrived })).toMatchObject({
        delivered,
        lost: 30 - delivered,
        duplicates: arrived.length - delivered,
        reordered: arrived.filter((line, at) => isFirst(line, at) && isOvertaken(line, at)).length,
      });
    }),
    { numRuns: 50 },
  );
});

test("latency is that of the first arrival, however late, and a negative one is kept", () => {
  const { accountant, arrive } = counting();
  arrive(marker({ sequence: 0 }), { arrivedUs: START_US - 500 });
  arrive(marker({ sequence: 1 }), { arrivedUs: START_US + 90_000_000_123 });
  arrive(marker({ sequence: 1 }), { arrivedUs: START_US + 99_000_000_000 });
  expect(
    accountant
      .settle(writingsOf(STEADY, [2]), true)
      .total()
      .figures(),
  ).toMatchObject({
    negative: 1,
    latencyMs: { min: -0.5, max: 90_000_000.123 },
  });
});

test("warm-up is shown but left out of the total and the streams; probes and filtered lines count nowhere", () => {
  const phases = [phase("warm-up", 2, 1, true), phase("steady", 1, 1)];
  const { accountant, arrive } = counting(phases);
  arrive(marker({ tag: PROBE_TAG }));
  arrive(marker({ tag: FILTERED_TAG }));
  arrive(marker({ tag: 1, sequence: 2 }));
  arrive(marker({ tag: 0, sequence: 0 }), { arrivedUs: START_US + 9_000_000 });
  const books = accountant.settle(writingsOf(phases, [2, 1]), true);
  const measured = { written: 1, delivered: 1, lost: 0, duplicates: 0, latencyMs: { max: 1 } };
  expect(books.loadFigures()).toMatchObject({
    total: measured,
    phases: [{ lost: 1, latencyMs: { max: 9000 } }, measured],
  });
  expect(books.streamFigures()).toMatchObject([measured]);
  expect(accountant).toMatchObject({ unfilteredLines: 1, readyStreams: new Set([0]) });
});

test("a damaged line is lost as well", () => {
  const { accountant, arrive } = counting();
  arrive(marker().slice(0, 14));
  expect(
    accountant
      .settle(writingsOf(STEADY, [1]), true)
      .total()
      .figures(),
  ).toMatchObject({ damaged: 1, lost: 1 });
});

test("a second that has left memory still takes a late line", () => {
  const { seconds, journal, arrive } = counting();
  for (let second = 0; second < 1000; second++)
    arrive(marker({ sequence: second, createdUs: START_US + second * 1e6 }));
  expect(journal.length).toBeGreaterThan(700);
  arrive(marker({ sequence: 1000 }));
  seconds.close("all");
  expect(journal.filter(({ second }) => second === 0).map(({ latency }) => latency.count)).toEqual([1, 1]);
  expect(journal.reduce((lines, { latency }) => lines + latency.count, 0)).toBe(1001);
});

test("ranges of seen lines agree with a plain array, across chunks that fill and are freed", async () => {
  const SIZE = 300_000;
  const edge = fc.oneof(fc.nat(SIZE), fc.constantFrom(0, 65_535, 65_536, 131_072, SIZE));
  await fc.assert(
    fc.property(fc.array(fc.tuple(edge, edge), { maxLength: 8 }), (ranges) => {
      const lines = new SeenLines();
      const plain = new Uint8Array(SIZE);
      for (const [from, to] of ranges.map((range) => range.toSorted((a, b) => a - b))) {
        expect(lines.add(from, to)).toBe(plain.subarray(from, to).reduce((fresh, seen) => fresh + 1 - seen, 0));
        plain.fill(1, from, to);
      }
      const gaps = [];
      for (let from = plain.indexOf(0); from >= 0; from = plain.indexOf(0, gaps.at(-1)[1] + 1)) {
        const next = plain.indexOf(1, from);
        gaps.push([from, (next < 0 ? SIZE : next) - 1]);
      }
      expect([...lines.missing(SIZE)]).toEqual(gaps);
    }),
    { numRuns: 40 },
  );
});

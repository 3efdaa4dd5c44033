import * as fc from "fast-check";
import { build, decodeFromCompressedBase64 } from "hdr-histogram-js";
import { expect, test } from "vitest";
import { Distribution, rankOf } from "../../src/record/distribution.js";

const DAY_US = 86_400e6;
const value = fc.oneof(fc.nat(5000), fc.integer({ min: -1e6, max: 1e8 }), fc.integer({ min: 0, max: 30 * DAY_US }));
const values = fc.array(value, { minLength: 1, maxLength: 60 });

function distributionOf(all) {
  const distribution = new Distribution();
  for (const each of all) distribution.record(each);
  return distribution;
}

test("every rank is within 0.1% of a sort, through merging and storing, and the extremes are exact", async () => {
  await fc.assert(
    fc.property(values, values, (first, second) => {
      const merged = Distribution.decode(distributionOf(first).encode()).add(
        Distribution.decode(distributionOf(second).encode()),
      );
      const sorted = [...first, ...second].sort((a, b) => a - b);
      for (const [index, expected] of sorted.entries()) {
        expect(Math.abs(merged.atRank(index + 1) - expected)).toBeLessThanOrEqual(Math.abs(expected) / 1000);
      }
      expect([merged.minUs, merged.maxUs]).toEqual([sorted[0], sorted.at(-1)]);
      expect(merged.negativeCount).toBe(sorted.filter((each) => each < 0).length);
    }),
    { numRuns: 40 },
  );
});

test("values land in the buckets that the library itself would choose", async () => {
  const edges = Array.from({ length: 34 }, (_, power) => [2 ** power - 1, 2 ** power, 2 ** power + 1]).flat();
  const all = [...edges, ...(await fc.sample(fc.nat(), { numRuns: 500 }))];
  const theirs = build({ numberOfSignificantValueDigits: 3 });
  for (const each of all) theirs.recordValue(each);
  const ours = decodeFromCompressedBase64(distributionOf(all).encode().histogram);
  expect(all.map((each) => ours.getCountAtValue(each))).toEqual(all.map((each) => theirs.getCountAtValue(each)));
});

test("a negative latency stays negative, and nothing measured is not a latency of zero", () => {
  expect(distributionOf([-2000, -1000, 1000]).summary()).toMatchObject({ min: -2, p50: -1, max: 1 });
  expect(new Distribution().summary()).toMatchObject({ p50: null, p99: null, max: null, mean: null });
});

test("a value that is not a number is refused", () => {
  expect(() => new Distribution().record(Number.NaN)).toThrow(RangeError);
});

test("a percentile is the nearest rank", () => {
  expect([rankOf(0.95, 20), rankOf(0.99, 100), rankOf(0.99, 101), rankOf(0.5, 1), rankOf(1, 7)]).toEqual([
    19, 99, 100, 1, 7,
  ]);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judgeChange } from "#dist/analysis/change.js";
import { DEFAULT_RULES } from "#dist/analysis/rules.js";
import { findShifts } from "#dist/analysis/shifts.js";
import { criticalValue, pooledSpread, pValue, student, welch } from "#dist/analysis/statistics.js";
import { metricNamed } from "#dist/record/metric.js";
import scipy from "../fixtures/scipy.json";
import { noiseOf, verdictShares } from "../support/ledger.js";

const judge = (base, candidate, alpha = 0.05, rules = {}, metric = "p99") =>
  judgeChange(metricNamed(metric), { base, candidate, history: [] }, alpha, { ...DEFAULT_RULES, ...rules });
const agrees = (actual, expected) => expect(actual / expected).toBeCloseTo(1, 5);

test.each(scipy.welch)("Welch's test agrees with scipy: case %#", (known) => {
  const logs = [known.base.map(Math.log), known.candidate.map(Math.log)];
  agrees(welch(...logs).df, known.df);
  agrees(pValue(welch(...logs)), known.welchP);
  agrees(pValue(student(...logs, pooledSpread(logs))), known.studentP);
  const change = judge(known.base, known.candidate, known.alpha);
  agrees(change.base, known.baseTypical);
  agrees(change.candidate, known.candidateTypical);
  agrees(change.low, known.low);
  agrees(change.high, change.verdict === "improvement" ? known.high : known.high95);
});

test.each(scipy.single)("one repeat against several agrees with scipy: case %#", (known) => {
  const change = judge(known.base, known.candidate, known.alpha, { falseAlarms: known.alpha });
  agrees(change.low, known.low);
  agrees(change.high, known.high);
});

test("critical values agree with scipy, far into the tail and at fractional degrees of freedom", () => {
  for (const { alpha, df, value } of scipy.critical) agrees(criticalValue(alpha, df), value);
});

const samples = fc.array(
  fc.integer({ min: 1, max: 1e7 }).map((us) => us / 1000),
  { minLength: 1, maxLength: 8 },
);

test("the interval holds the estimate, and samples are never a change from themselves", async () => {
  await fc.assert(
    fc.property(samples, samples, (base, candidate) => {
      const change = judge(base, candidate, 0.01);
      expect(change.low).toBeLessThan(change.candidate);
      expect(change.high).toBeGreaterThan(change.candidate);
      expect(["no-change", "inconclusive"]).toContain(judge(base, base.toReversed()).verdict);
    }),
  );
});

test("a regression one way is an improvement the other way", async () => {
  const rules = { minEffect: 0, floorMs: 0 };
  await fc.assert(
    fc.property(samples, samples, (a, b) => {
      expect(judge(a, b, 0.01, rules).verdict === "regression").toBe(
        judge(b, a, 0.01, rules).verdict === "improvement",
      );
    }),
  );
});

test.each([
  ["0.9 to 1.1 ms wakes nobody", [0.9, 0.91, 0.89], [1.1, 1.11, 1.09], "no-change"],
  ["a certain 5% is under the minimum effect", [100, 100.1, 99.9], [105, 105.1, 104.9], "no-change"],
  ["a certain 15% is over it", [100, 100.1, 99.9], [115, 115.1, 114.9], "regression"],
  ["repeats with no spread at all", [100, 100, 100], [150, 150, 150], "regression"],
  ["noise that could hide 25%", [80, 100, 130], [85, 100, 125], "inconclusive"],
  ["latencies that have no logarithm", [-1, 0, 1], [50, 51, 52], "regression"],
])("%s", (_, base, candidate, verdict) => {
  expect(judge(base, candidate).verdict).toBe(verdict);
});

test("a rate is worse when it falls", () => {
  expect(judge([2000, 2001, 1999], [1500, 1501, 1499], 0.05, {}, "rate").verdict).toBe("regression");
  expect(judge([1500, 1501, 1499], [2000, 2001, 1999], 0.05, {}, "rate").verdict).toBe("improvement");
});

test("the repeats advised do settle it", () => {
  const alternating = (count) => Array.from({ length: count }, (_, index) => (index % 2 ? 85 : 115));
  const { verdict, repeatsNeeded } = judge(alternating(4), alternating(4));
  expect(verdict).toBe("inconclusive");
  expect(judge(alternating(repeatsNeeded), alternating(repeatsNeeded)).verdict).toBe("no-change");
});

const fiveASide = { repeats: 5, phases: ["steady", "burst"] };

test.each([0.05, 0.1, 0.2])(
  "equal pipelines with a spread of %d are called different at most 5% of the time",
  (spread) => {
    const { regression, improvement } = verdictShares(300, spread, fiveASide);
    expect(regression + improvement).toBeLessThanOrEqual(0.05);
  },
);

test.each([
  [1.2, 0.05],
  [1.5, 0.1],
])("P99 times %d at a spread of %d is caught nine times in ten", (factor, spread) => {
  expect(verdictShares(200, spread, fiveASide, { p99Factor: () => factor }).regression).toBeGreaterThanOrEqual(0.9);
});

test("a P99 that is 25% worse is seldom passed as no change", () => {
  expect(verdictShares(300, 0.1, { repeats: 5 }, { p99Factor: () => 1.25 })["no-change"]).toBeLessThanOrEqual(0.05);
});

test("one run against one seldom raises a false alarm at a usual spread", () => {
  expect(verdictShares(200, 0.1, { phases: ["steady", "burst"] }).regression).toBeLessThanOrEqual(0.01);
});

function shiftsIn(length, levelAt, noise = noiseOf(0.05, 7)) {
  const values = Array.from({ length }, (_, index) => 100 * levelAt(index) * noise());
  return findShifts(values, 0.025, (before, after) => Math.abs(after - before) > 0.1 * before).map(
    ({ index }) => index,
  );
}

test.each([
  ["a step", 40, (index) => (index < 25 ? 1 : 1.5), [25]],
  ["a step in a short history", 6, (index) => (index < 3 ? 1 : 5), [3]],
  ["a step two runs ago", 20, (index) => (index < 18 ? 1 : 3), [18]],
  ["a short bump in a long history", 900, (index) => (index >= 400 && index < 404 ? 2 : 1), [400, 404]],
  ["lone spikes, the last run among them", 40, (index) => (index % 13 === 0 ? 5 : 1), []],
  ["two spikes in a row", 40, (index) => (index === 20 || index === 21 ? 5 : 1), []],
  ["a step under the minimum effect", 400, (index) => (index < 200 ? 1 : 1.04), []],
])("shifts: %s", (_, length, levelAt, expected) => {
  expect(shiftsIn(length, levelAt)).toEqual(expected);
});

test("a slope is not a staircase, and a series with no noise is no trouble", () => {
  expect(shiftsIn(100, (index) => 1.01 ** index, noiseOf(0.01, 7))).toEqual([]);
  const exact = () => 1;
  expect(shiftsIn(10, exact, exact)).toEqual([]);
  expect(shiftsIn(10, (index) => (index < 5 ? 0 : 1), exact)).toEqual([5]);
});

test.each([8, 60])("a flat, noisy history of %d runs seldom shows a shift", (length) => {
  const noise = noiseOf(0.2, 11);
  const shown = Array.from({ length: 400 }, () => shiftsIn(length, () => 1, noise)).filter((found) => found.length > 0);
  expect(shown.length / 400).toBeLessThanOrEqual(0.025);
});

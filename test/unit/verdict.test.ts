import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judge } from "../../src/analysis/verdict.js";
import { Books } from "../../src/measure/books.js";
import { parseThreshold } from "../../src/scenario/thresholds.js";
import { phase } from "../support/lines.js";

const PHASES = [phase("warm-up", 1000, 1, true), phase("steady", 1000, 1)];
const HEALTHY = { latency: [[1000, 5]], generatorLag: [[1000, 0.1]], readerLag: [[1000, 0.1]], seconds: 1 };

/** Each phase writes 1,000 lines. A distribution is a list of [lines, milliseconds]. */
function judged({ warmup = {}, steady = {}, ending = { kind: "drained" }, unreadOffsets = 0, hosts }, ...thresholds) {
  const books = new Books(PHASES, ["a.log"]);
  for (const [index, { seconds, ...distributions }] of [warmup, steady]
    .map((each) => ({ ...HEALTHY, ...each }))
    .entries()) {
    const tally = books.phases[index];
    for (const [name, groups] of Object.entries(distributions)) {
      for (const [lines, ms] of groups) tally[name].record(Math.round(ms * 1000), lines);
    }
    Object.assign(tally, {
      scheduledLines: 1000,
      scheduledUs: 1e6,
      writingUs: seconds * 1e6,
      deliveryUs: seconds * 1e6,
    });
    tally.settle(1000, ending.kind === "drained");
  }
  const figures = books.loadFigures();
  const measurement = { ...figures, streams: [], repeats: [{ ...figures, ending, unreadOffsets, hosts }] };
  return judge(
    measurement,
    books.histograms(),
    thresholds.map((text) => parseThreshold(text, PHASES)),
  );
}

const verdictOf = (...args) => judged(...args).verdict;
const losing = (lines) => ({ latency: [[1000 - lines, 5]] });

test("thresholds judge the total or a phase, and leave out warm-up's latency", () => {
  expect(verdictOf({ warmup: { latency: [[1000, 900]] } }, "p99 < 10ms", "steady.max < 10ms", "rate >= 99%")).toBe(
    "pass",
  );
  expect(judged({}, "steady.p50 < 1ms")).toMatchObject({
    verdict: "fail",
    reasons: [expect.stringContaining("5.00 ms")],
  });
  expect(verdictOf({}, "rate >= 1500")).toBe("fail");
});

test("a lost line fails a run, in warm-up too, unless a threshold allows it there", () => {
  expect(verdictOf({ warmup: losing(1) })).toBe("fail");
  expect(verdictOf({ warmup: losing(1) }, "steady.lost <= 5")).toBe("fail");
  expect(verdictOf({ steady: losing(1) }, "steady.lost <= 5")).toBe("pass");
  expect(verdictOf({ warmup: losing(2) }, "lost <= 0.1%")).toBe("pass");
  expect(verdictOf({ warmup: losing(3) }, "lost <= 0.1%")).toBe("fail");
});

test("allowed loss cannot flatter a latency threshold", () => {
  expect(verdictOf({ steady: losing(5) }, "lost < 50%", "p99 < 1s")).toBe("pass");
  expect(judged({ steady: losing(11) }, "lost < 50%", "p99 < 1s").reasons).toEqual([
    expect.stringContaining("infinite"),
  ]);
  expect(verdictOf({ steady: losing(1) }, "lost < 50%", "max < 1s")).toBe("fail");
  expect(verdictOf({ steady: losing(1) }, "lost < 50%", "mean < 1s")).toBe("fail");
});

test("a missed rate is inconclusive, but not in warm-up", () => {
  expect(verdictOf({ steady: { seconds: 1.009 }, warmup: { seconds: 2 } })).toBe("pass");
  expect(judged({ steady: { seconds: 1.02 } })).toMatchObject({
    verdict: "inconclusive",
    reasons: [expect.stringContaining("980 lines/s of the 1,000")],
  });
});

test("harness delay counts past 1% of lines, 50 ms and a tenth of P99", () => {
  const delayed = (lines, ms, latencyMs = 5) => ({
    steady: {
      latency: [[1000, latencyMs]],
      generatorLag: [
        [1000 - lines, 0],
        [lines, ms],
      ],
    },
  });
  expect([delayed(10, 900), delayed(500, 45), delayed(500, 90, 1000)].map((run) => verdictOf(run))).toEqual([
    "pass",
    "pass",
    "pass",
  ]);
  expect(verdictOf(delayed(11, 55))).toBe("inconclusive");
});

test("harness trouble is never a pipeline's failure, but proven loss still is", () => {
  const troubled = { latency: [[1000, 2000]], readerLag: [[1000, 1000]] };
  expect(verdictOf({ steady: troubled }, "p99 < 1ms")).toBe("inconclusive");
  expect(verdictOf({ steady: troubled, warmup: losing(1) }, "p99 < 1ms")).toBe("fail");
  expect(verdictOf({ steady: losing(1), unreadOffsets: 9 })).toBe("inconclusive");
});

test("a threshold that a small harness delay could have flipped is inconclusive", () => {
  const stalledReader = {
    steady: {
      latency: [
        [999, 5],
        [1, 30],
      ],
      readerLag: [
        [999, 0],
        [1, 25],
      ],
    },
  };
  expect(verdictOf(stalledReader, "max < 20ms")).toBe("inconclusive");
  expect(verdictOf(stalledReader, "p99 < 20ms", "max < 40ms")).toBe("pass");
  expect(
    verdictOf(
      {
        steady: {
          generatorLag: [
            [999, 0],
            [1, 25],
          ],
        },
      },
      "max < 20ms",
    ),
  ).toBe("inconclusive");
});

test("a run never fails a threshold that the pipeline met without the reader's delay", async () => {
  const groups = fc.array(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.nat(40)), { minLength: 20, maxLength: 20 });
  await fc.assert(
    fc.property(groups, fc.constantFrom([50, 9], [95, 18]), (lines, [percentile, index]) => {
      const truthMs = lines.map(([own]) => own).sort((a, b) => a - b)[index];
      const steady = {
        latency: lines.map(([own, lag]) => [50, own + lag]),
        readerLag: lines.map(([, lag]) => [50, lag]),
      };
      expect(verdictOf({ steady }, `p${percentile} < ${truthMs + 0.5}ms`)).not.toBe("fail");
    }),
    { numRuns: 50 },
  );
});

test("pending lines fail a run as undrained, unless the reader was behind or the run was cut short", () => {
  const steady = losing(500);
  expect(judged({ steady, ending: { kind: "undrained", readerBehind: false } }).reasons[0]).toContain(
    "500 lines pending",
  );
  expect(verdictOf({ steady, ending: { kind: "undrained", readerBehind: true } }, "p99 < 1s")).toBe("inconclusive");
  expect(judged({ steady, ending: { kind: "interrupted", cause: "Ctrl-C." } }, "p99 < 1s")).toMatchObject({
    verdict: "inconclusive",
    partial: true,
  });
});

test("a threshold that the hosts' clocks could flip is inconclusive, either way", () => {
  const hosts = [0.1, 2].map((uncertaintyMs) => ({ name: "a", clock: { uncertaintyMs } }));
  const limits = ["2ms", "4ms", "6ms", "8ms"];
  expect(limits.map((limit) => verdictOf({ hosts }, `p99 < ${limit}`))).toEqual([
    "fail",
    "inconclusive",
    "inconclusive",
    "pass",
  ]);
  expect(judged({ hosts }, "p99 < 6ms").reasons[0]).toContain("clocks may be off by 2.00 ms");
});

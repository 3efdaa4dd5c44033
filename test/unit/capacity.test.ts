import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { simulatedSearch } from "../../bench/support/simulated-experiments.js";
import { backlogGrowth } from "../../src/analysis/backlog.js";
import { capacityOf, nextStep } from "../../src/analysis/capacity-search.js";
import { judgeTrial, saturationIn } from "../../src/analysis/trial.js";
import { planSearch } from "../../src/experiment/capacity.js";
import { trialPlan } from "../../src/experiment/trial-plan.js";
import { ledgerSpace, noiseOf, simulatedRun } from "../support/ledger.js";
import { planOf, planWith } from "../support/plans.js";

const RANGE = { min: 100, start: 2000, max: 20e6 };
const answerOf = (trials, by = "pipeline") => capacityOf(trials, 250, () => ({ by, evidence: [] }));

/** A short trial cannot see a backlog that grows by less than 0.5%. */
const queue =
  (limit, misread = 1) =>
  (rate) =>
    rate < limit * 1.005 ? { outcome: "held" } : { outcome: "failed", servedPerSecond: limit * misread };

describe("the search", () => {
  test("finds a limit within 5% and never above it, in at most 10 trials", async () => {
    const limits = fc.integer({ min: 200, max: 400_000 });
    await fc.assert(
      fc.property(limits, fc.double({ min: 0.99, max: 1.01, noNaN: true }), (limit, misread) => {
        const trials = simulatedSearch(RANGE, queue(limit, misread));
        const { linesPerSecond, atLeast } = answerOf(trials);
        expect(linesPerSecond).toBeLessThanOrEqual(limit);
        expect(linesPerSecond).toBeGreaterThan(limit * 0.95);
        expect(trials.length).toBeLessThanOrEqual(10);
        expect([trials.at(-1).isLong, atLeast]).toEqual([true, false]);
      }),
      { numRuns: 1000 },
    );
  });

  test("is as exact when what was served misleads it, or is not known", async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 200, max: 5e6 }), fc.constantFrom(0, 0.3, 0.9, 1.2), (limit, misread) => {
        const share = answerOf(simulatedSearch(RANGE, queue(limit, misread))).linesPerSecond / limit;
        expect(share > 0.95 && share <= 1, `${share}`).toBe(true);
      }),
    );
  });

  test("stays under the limit when noise hides a slow growth from every trial", () => {
    const noisy = (rate) => (rate < 1020 ? { outcome: "held" } : { outcome: "failed", servedPerSecond: 1000 });
    expect(answerOf(simulatedSearch(RANGE, noisy)).linesPerSecond).toBe(990);
  });

  test("ends inside its range whatever the trials say, and answers only with a long trial that held", async () => {
    const outcomes = fc.iterator(fc.constantFrom("held", "failed", "unvouched"), { minLength: Infinity });
    await fc.assert(
      fc.property(outcomes, fc.integer({ min: 2000, max: 99_999 }), (stream, max) => {
        const trials = simulatedSearch({ ...RANGE, max }, () => ({ outcome: stream.next().value }));
        const { linesPerSecond } = answerOf(trials);
        expect(trials.filter((trial) => trial.linesPerSecond < 100 || trial.linesPerSecond > max)).toEqual([]);
        if (linesPerSecond === null) expect(trials.at(-1).linesPerSecond).toBe(100);
        else expect(trials.at(-1)).toMatchObject({ linesPerSecond, isLong: true, outcome: "held" });
      }),
      { numRuns: 500 },
    );
  });

  test("backs off when a buffer hid the limit from short trials", () => {
    const trials = simulatedSearch(RANGE, (rate, isLong) => ({
      outcome: rate < (isLong ? 5000 : 5500) ? "held" : "failed",
    }));
    expect(answerOf(trials).linesPerSecond).toSatisfy((rate) => rate < 5000 && rate > 4250);
  });

  test("says at least at its ceiling or when the harness gives out, and forgives one hiccup", () => {
    const capped = answerOf(simulatedSearch({ ...RANGE, max: 12_345 }, queue(1e6)));
    expect(capped).toMatchObject({ linesPerSecond: 12_345, megabytesPerSecond: 3.086, atLeast: true });
    const slowHarness = simulatedSearch(RANGE, (rate) => ({ outcome: rate < 9000 ? "held" : "unvouched" }));
    expect(answerOf(slowHarness, "harness").atLeast).toBe(true);
    for (const outcome of ["unvouched", "failed"]) {
      let calls = 0;
      const hiccup = simulatedSearch(RANGE, (rate) => (++calls === 2 ? { outcome } : queue(20_000)(rate)));
      expect(answerOf(hiccup).linesPerSecond).toBeGreaterThan(19_000);
    }
  });

  test("has no capacity, and not zero, when the lowest rate fails", () => {
    const trials = simulatedSearch(RANGE, () => ({ outcome: "failed" }));
    expect(trials.map(({ linesPerSecond }) => linesPerSecond)).toEqual([2000, 2000, 500, 100]);
    expect(answerOf(trials)).toMatchObject({ linesPerSecond: null, megabytesPerSecond: null, atLeast: false });
  });
});

describe("a backlog", () => {
  /** Ten seconds of a pipeline in which a line created at `atMs` takes `latencyOf(atMs)`. */
  const growthOf = (latencyOf) =>
    backlogGrowth(
      Array.from({ length: 10 }, (_, second) => {
        const sorted = Array.from({ length: 100 }, (_, line) => latencyOf(second * 1000 + line * 10)).sort(
          (a, b) => a - b,
        );
        return { min: sorted[0], p50: sorted[50], p99: sorted[98] };
      }),
    );
  const untilFlush = (atMs, everyMs, offsetMs) => everyMs - ((atMs + offsetMs) % everyMs);

  test("grows in a queue that is 1% over its limit, though every line is far inside the threshold", () => {
    const noise = noiseOf(0.3, 1);
    expect(growthOf((atMs) => 5 * noise() + atMs / 100)).toBeCloseTo(10, 0);
  });

  test("grows behind a ration for each second, and behind long batches", () => {
    const rationed = (atMs) => (1000 - (atMs % 1000) < atMs / 50 ? 1000 - (atMs % 1000) : 1);
    expect(growthOf(rationed)).toBeGreaterThan(10);
    expect(growthOf((atMs) => untilFlush(atMs, 5000, 700) + atMs / 50)).toBeGreaterThan(10);
  });

  test("does not grow with batches, with a stall anywhere, or while it is being worked off", async () => {
    await fc.assert(
      fc.property(fc.constantFrom(100, 1000, 2000, 3000, 5000, 10_000), fc.nat(10_000), (everyMs, offsetMs) => {
        expect(growthOf((atMs) => untilFlush(atMs, everyMs, offsetMs))).toBe(0);
        expect(growthOf((atMs) => 2 + (atMs > offsetMs ? Math.max(0, offsetMs + 400 - atMs) : 0))).toBe(0);
      }),
    );
    expect(growthOf((atMs) => 2000 - atMs / 10)).toBe(0);
  });
});

describe("a trial", () => {
  test("fails on loss that a threshold allows, and is not judged when the harness fell behind", () => {
    expect(judgeTrial(simulatedRun(), [])).toMatchObject({ outcome: "held" });
    const losing = simulatedRun({ lost: (phase) => (phase === "steady" ? 3 : 0) });
    expect(judgeTrial(losing, [])).toMatchObject({ outcome: "failed", reasons: ["The pipeline lost 3 lines."] });
    const behind = simulatedRun();
    behind.repeats[0].phases[1].harness.achievedPerSecond = 1500;
    expect(judgeTrial(behind, []).outcome).toBe("unvouched");
  });

  test.each([
    ["failed", { machineBusy: 60 }, "pipeline"],
    ["failed", { machineBusy: 60, brokerIdle: 2 }, "broker"],
    ["failed", { machineBusy: 97 }, "machine"],
    ["failed", { machineBusy: 20, machineThrottled: 40 }, "machine"],
    ["unvouched", { machineBusy: 60 }, "harness"],
  ])("that ends %s with %o is put down to the %s", (outcome, probes, by) => {
    const run = simulatedRun();
    expect(saturationIn({ outcome, reasons: [] }, { ...run, total: { ...run.total, probes } }).by).toBe(by);
  });

  test("takes the fastest phase's name and thresholds, and leaves out the scenario's timetable", () => {
    const phases = [
      { name: "warm", rate: 9000, duration: "7s", warmup: true },
      { name: "low", rate: 10, duration: "5s" },
      { name: "peak", rate: 3000, duration: "5s" },
    ];
    const plan = planOf({
      load: { phases },
      pipeline: { command: ["true"] },
      faults: [{ at: "9s", target: "pipeline", do: "kill" }],
      thresholds: ["p99 < 1s", "low.p50 < 5ms", "peak.max < 2s", "rate > 500"],
    });
    const search = planSearch(plan, {});
    expect(search.range).toEqual({ min: 100, start: 3000, max: 20e6 });
    expect(search.leftOut).toEqual(['"low.p50 < 5ms"', '"rate > 500"', "the faults"]);
    expect(trialPlan(search, { linesPerSecond: 500, isLong: true }, search.times)).toMatchObject({
      faults: [],
      thresholds: [{ text: "p99 < 1s" }, { text: "peak.max < 2s" }],
      workload: {
        phases: [
          { durationMs: 7000, warmup: true },
          { name: "peak", toRate: 500, durationMs: 30_000 },
        ],
      },
    });
  });

  test("is refused on a cluster that we did not start, unless there is a highest rate", () => {
    const plan = planWith({}, { kafka: { brokers: "127.0.0.1:1", topic: "logs" } });
    expect(() => planSearch(plan, {})).toThrow("--max-rate");
    expect(planSearch(plan, { maxRate: 400 }).range).toEqual({ min: 100, start: 400, max: 400 });
  });
});

test("stored capacities are compared like any figure, but a lower bound is not", async () => {
  const space = ledgerSpace();
  const store = (hour, limit, max = 20e6) => {
    const capacity = answerOf(simulatedSearch({ ...RANGE, max }, queue(limit)));
    // A higher capacity comes with a higher latency, which must not count against it.
    const { repeats, total } = simulatedRun({ level: limit / 100 });
    const found = { ...total, capacity: capacity.linesPerSecond };
    return space.add(hour, {}, { capacity, total: found, repeats: [{ ...repeats[0], total: found }] }).id;
  };
  const [low, high, capped] = [store(1, 10_000), store(2, 40_000), store(3, 40_000, 3000)];
  const [up, down, bound] = await Promise.all(
    [
      [low, high],
      [high, low],
      [low, capped],
    ].map((ids) => space.cli("compare", ...ids, "--json")),
  );
  expect([up, down, bound].map(({ record }) => record.verdict)).toEqual(["improvement", "regression", "inconclusive"]);
  expect(bound.record.reasons.join()).toContain("only a lower bound");
});

test("what a pipeline served on a swamped machine does not lead the search into small steps", () => {
  const range = { min: 100, start: 100_000, max: 1e7 };
  const after = (machineBusy) => [
    { linesPerSecond: 100_000, isLong: false, outcome: "held" },
    { linesPerSecond: 400_000, isLong: false, outcome: "failed", servedPerSecond: 120_000, machineBusy },
  ];
  expect([50, 97].map((busy) => nextStep(after(busy), range).linesPerSecond)).toEqual([118_200, 200_000]);
});

import { appendFileSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { creepOf } from "../../src/analysis/trend.js";
import { againstBaseline } from "../../src/experiment/baseline-limits.js";
import { SecondCounts } from "../../src/measure/second-writings.js";
import { Distribution } from "../../src/record/distribution.js";
import { logFileBytes } from "../../src/run/disk.js";
import { Journal } from "../../src/run/journal.js";
import { TrendSteps } from "../../src/run/trend-steps.js";
import { Windows } from "../../src/run/windows.js";
import { parseThreshold } from "../../src/scenario/thresholds.js";
import { ServiceLog } from "../../src/stack/service-log.js";
import { planWith, refusalOf } from "../support/plans.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const phase = (name, seconds, warmup = false) => ({
  name,
  fromRate: 100,
  toRate: 100,
  durationMs: seconds * 1000,
  warmup,
});
const PHASES = [phase("warm-up", 10, true), phase("baseline", 20), phase("soak", 600)];

/** Plays 100 lines a second. `fate` gives a second's { ms, delivered, readerLagMs }; the baseline's latency is 10 ms. */
function play(text, fate, seconds = 630) {
  const baseline = new Distribution();
  baseline.record(10_000, 100);
  const windows = new Windows(parseThreshold(text, PHASES), PHASES, () => baseline);
  const counts = new SecondCounts();
  for (let second = 0; second < seconds; second++) {
    const { ms = 10, delivered = 100, readerLagMs = 0 } = fate(second) || {};
    counts.at(second * 1e6).lines += 100;
    counts.lagged(second * 1e6, 100, 100);
    windows.wrote(counts.take()[0]);
    if (delivered > 0) windows.record(second, ms * 1000, delivered);
    if (delivered > 0) windows.readerLagged(second, readerLagMs * 1000, delivered);
    windows.advance({ writtenUs: (second + 1) * 1e6, caughtUpUs: (second + 1) * 1e6 });
  }
  return windows.result();
}

const during = (from, to, fate) => (second) => second >= from && second < to && fate;
const ALARM = "fail if p99 > 2x baseline for 5m";

test("a limit must be broken for the whole time, on end, to fail", () => {
  expect(play(ALARM, during(100, 400, { ms: 25 }))).toMatchObject({
    verdict: "fail",
    limitMs: 20,
    breach: { atMs: 100_000, forMs: 300_000 },
  });
  expect(play(ALARM, during(100, 390, { ms: 25 })).verdict).toBe("pass");
  expect(play(ALARM, (second) => (second < 300 || second >= 310) && { ms: 25 }, 600).verdict).toBe("pass");
  expect(play(ALARM, () => ({ ms: 19 }))).toMatchObject({ verdict: "pass", windows: 60, worstMs: 19 });
});

test("one window is enough without for, and warm-up is in none", () => {
  expect(play("fail if max > 1s over 30s", during(50, 51, { ms: 1001 })).verdict).toBe("fail");
  expect(play("fail if max > 1s over 30s", during(0, 10, { ms: 5000 })).verdict).toBe("pass");
  expect(play("fail if baseline.max > 1s over 5s", during(30, 40, { ms: 5000 })).verdict).toBe("pass");
});

test("lines that never came are infinitely late, but only once the limit has gone by", () => {
  expect(play(ALARM, () => ({ delivered: 98 }))).toMatchObject({ verdict: "fail", worstMs: null });
  expect(play(ALARM, () => ({ delivered: 99 })).verdict).toBe("pass");
  const silence = during(20, 100, { delivered: 0 });
  expect(play("fail if p50 > 30s over 10s", silence, 59).verdict).toBe("pass");
  expect(play("fail if p50 > 30s over 10s", silence, 60).verdict).toBe("fail");
});

test("a breach that the reader's own lag explains, and a run too short to fail, are inconclusive", () => {
  expect(play(ALARM, () => ({ ms: 25, readerLagMs: 15 }))).toMatchObject({
    verdict: "inconclusive",
    isTooShort: false,
  });
  expect(play(ALARM, () => {}, 200)).toMatchObject({ verdict: "inconclusive", isTooShort: true });
});

test.each([
  ["p99 < 1s for 5m", /says when to fail/],
  ["fail if p99 > 1s", /needs a time/],
  ["fail if p99 < 1s for 5s", /percentile or max above a limit/],
  ["fail if lost > 1 for 5s", /percentile or max above a limit/],
  ["fail if p99 > 1s over 1500ms", /whole seconds/],
  ["fail if p99 > 1s for 1h", /could never fail: it watches only 10m 20s/],
  ["fail if p99 > 2x soak for 5s", /nothing measured does/],
  ["p99 < 2x basline", /Did you mean "baseline"/],
])("%s is refused", (text, message) => {
  expect(() => parseThreshold(text, PHASES)).toThrow(message);
});

test("the baseline is a stored run's figure, and with neither a run nor a phase it is refused", () => {
  const plan = planWith({}, { thresholds: ["p99 < 2x baseline", "Stop if P99 > 3 x the baseline for 5s"] });
  const runs = [10, 20].map((p99) => ({ total: { latencyMs: { p99 } } }));
  expect(againstBaseline(plan, runs)).toMatchObject([{ limit: 30 }, { limit: 45, window: { stops: true } }]);
  expect(() => againstBaseline(plan, undefined)).toThrow(/needs a baseline/);
});

test("a creep is found through noise and spikes, and noise alone is none", async () => {
  const noise = fc.array(fc.integer({ min: 0, max: 100 }), { minLength: 60, maxLength: 60 });
  await fc.assert(
    fc.property(noise, (wobbles) => {
      const spiked = (level) => wobbles.map((wobble, step) => (step % 20 === 7 ? 5000 : level(step) + wobble / 100));
      expect(
        creepOf(
          "p99",
          spiked(() => 10),
          60_000,
        ),
      ).toBeUndefined();
      expect(
        creepOf(
          "p99",
          spiked((step) => 10 + step / 2),
          60_000,
        ).perHourMs,
      ).toBeCloseTo(30, -1);
    }),
  );
});

test("a trend over a week has as few steps as one over minutes", () => {
  const week = 7 * 86_400;
  const steps = TrendSteps.of([phase("soak", week)]);
  for (let second = 0; second < week; second += 60) steps.record(second, 10_000 + Math.floor(second / 60), 1);
  const { p50Ms, creeps } = steps.trend();
  expect(p50Ms.length).toBeLessThan(100);
  expect(creeps[0].perHourMs).toBeCloseTo(0.06, 2);
});

test("after its first hour a canary's timeline grows by under 2 MB a day, and still has every line", () => {
  const plan = planWith(steady(10, "forever"));
  let nowUs = 1e6;
  const entries = [];
  const journal = new Journal(
    plan,
    () => nowUs,
    (more) => entries.push(...more),
  );
  journal.start(nowUs);
  for (let second = 0; second < 7200; second++) {
    nowUs += 1e6;
    for (let line = 0; line < 10; line++)
      journal.course.record(second, 1000 + ((second * 7919 + line * 613) % 9000), 1);
    journal.sample();
  }
  journal.close();
  const secondHour = entries.slice(entries.findIndex(({ kind }) => kind === "minute"));
  expect(JSON.stringify(secondHour).length * 24).toBeLessThan(2e6);
  expect(entries.reduce((lines, { latency }) => lines + (latency?.count ?? 0), 0)).toBe(72_000);
  expect(logFileBytes(plan.workload)).toBeLessThan(2.1e9);
});

test("a run with no end must be able to stay bounded, and to be all of the run", () => {
  expect(refusalOf(steady(10, "forever", { rotation: "none" }))).toMatch(/would fill the disk/);
  expect(refusalOf(steady(10, "Forever"), { repeat: 2 })).toMatch(/repeat must be 1/);
  const phases = ["forever", "1s"].map((duration) => ({ rate: 10, duration }));
  expect(refusalOf({ phases })).toMatch(/only in the last phase/);
});

test("a chatty process's log is cut back, and keeps its first and last lines", async () => {
  const log = new ServiceLog(workspace().write("output.log", `first\n${"again\n".repeat(2e6)}`));
  using _bounded = log.keepBounded();
  await expect.poll(() => statSync(log.path).size, { timeout: 20_000 }).toBeLessThan(40_000);
  appendFileSync(log.path, "last\n");
  expect(log.excerpt()).toMatch(/^first\n[\s\S]*left out[\s\S]*\nlast\n$/);
});

test("a refusal is seen and quoted from the middle of a log, though it was printed in two parts and cut away", async () => {
  const chatter = "again\n".repeat(1e6);
  const log = new ServiceLog(workspace().write("output.log", `${chatter}Could not con`));
  log.watchFor(/Could not configure/);
  expect(log.sighting()).toBeUndefined();
  appendFileSync(log.path, `figure sink k2\n${chatter}`);
  using _bounded = log.keepBounded();
  await expect.poll(() => statSync(log.path).size, { timeout: 20_000 }).toBeLessThan(40_000);
  expect(log.excerpt()).not.toContain("k2");
  expect(log.sighting()).toBe("Could not configure sink k2");
  expect(log.quote()).toContain("| Could not configure sink k2");
});

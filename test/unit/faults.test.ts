import { expect, test } from "vitest";
import { workloadDifferences } from "../../src/analysis/differences.js";
import { harnessTrouble } from "../../src/analysis/validity.js";
import { Cursor } from "../../src/reader/cursor.js";
import { drainEnding } from "../../src/run/drain.js";
import { FaultEffects } from "../../src/run/fault-effects.js";
import { Journal } from "../../src/run/journal.js";
import { drainState } from "../../src/run/watch.js";
import { planWith, refusalOf } from "../support/plans.js";

/** Each second writes 100 lines. `odd` gives [lines delivered, slowest in ms] for those that are not [100, 10]. */
function effectsOf(seconds, odd, strikes, { duplicates = {}, drained = true } = {}) {
  const effects = new FaultEffects(seconds + 60);
  for (let second = 0; second < seconds; second++) {
    const [lines, ms] = odd[second] ?? [100, 10];
    effects.wrote(second, 100);
    if (lines > 0) effects.record(second, ms * 1000, lines);
  }
  for (const [second, count] of Object.entries(duplicates)) effects.repeated(Number(second), count);
  const spans = strikes.map(([at, until]) => ({ atUs: at * 1e6, untilUs: until * 1e6, inFlightFromUs: at * 1e6 }));
  return effects.of(spans, drained);
}

test("each fault gets its own loss, duplicates, peak and time back to normal", () => {
  const odd = { 9: [70, 10], 10: [100, 3000], 11: [100, 2000], 13: [100, 500], 20: [95, 800], 35: [1, 10] };
  const strikes = [
    [10, 12],
    [20, 20.5],
    [28, 29],
  ];
  expect(effectsOf(40, odd, strikes, { duplicates: { 5: 1, 12: 40, 19: 2, 21: 7 } })).toEqual([
    { lost: 30, pending: 0, duplicates: 42, peakLatencyMs: 3000, normalMs: 60, recoveryMs: 4000 },
    { lost: 5, pending: 0, duplicates: 7, peakLatencyMs: 800, normalMs: 60, recoveryMs: 1000 },
    { lost: 0, pending: 0, duplicates: 0, peakLatencyMs: 10, normalMs: 60, recoveryMs: 0 },
  ]);
});

test("a pipeline that never comes back has no recovery, and undrained lines are not called lost", () => {
  const silent = { 3: [0], 4: [0], 5: [0] };
  expect(effectsOf(6, silent, [[3, 4]])).toMatchObject([{ lost: 300, peakLatencyMs: null, recoveryMs: null }]);
  expect(effectsOf(6, silent, [[3, Infinity]], { drained: false })).toMatchObject([{ lost: 0, pending: 300 }]);
});

test("an outage is the reader's lag unless it is excused, and is never taken for having caught up", () => {
  const cursor = new Cursor(0, 0, 0);
  cursor.advance(1, 1, 0, 1000, 0);
  expect(cursor.lagUs(5_001_000, 5_002_000, 0)).toBe(5_000_000);
  cursor.excuse(5_000_000);
  expect([cursor.lagUs(5_001_000, 5_002_000, 0), cursor.caughtUpUs]).toEqual([1000, 0]);
});

test("the quiet period starts again when the reader comes back from being cut off", () => {
  const journal = new Journal(
    planWith({}),
    () => 0,
    () => {},
  );
  journal.take({ kind: "finished", written: 10, atUs: 1e6, seconds: [] });
  const endingAt = (second) => {
    journal.take({ kind: "status", status: { caughtUpUs: second * 1e6 } });
    return drainEnding(drainState(journal), { quietMs: 3000, limitMs: 600_000 }, second * 1e6)?.kind;
  };
  expect([2, 60, 62, 63].map(endingAt)).toEqual([undefined, undefined, undefined, "drained"]);
});

test("a fault that was never applied, and neighbours that fell short, leave the harness unable to vouch", () => {
  const trouble = (more) => harnessTrouble({ phases: [], ending: { kind: "drained" }, ...more }).join();
  expect(trouble({ faults: [{ name: "drill", atMs: 5000 }] })).toMatch(/The drill at 5s was not applied/);
  expect(trouble({ faults: [{ name: "drill", atMs: 5000, effect: {} }] })).toBe("");
  expect(trouble({ neighbours: { write: { target: 1e7, achieved: 8e6 } } })).toMatch(/only 8 MB\/s of the 10 MB\/s/);
});

const KILL = { at: "2s", target: "pipeline", do: "kill" };
const EXISTING = { brokers: "127.0.0.1:9092", topic: "logs" };

test.each([
  [{ faults: { ...KILL, target: "broker" }, kafka: EXISTING }, /existing cluster, which Tailmark does not start/],
  [{ faults: [{ at: "2s", do: "reassign" }], kafka: EXISTING }, /existing cluster, which Tailmark does not start/],
  [{ faults: [KILL], pipeline: { external: true }, kafka: EXISTING }, /external pipeline, which Tailmark does not/],
  [{ faults: [{ at: "2s", do: "reassign" }] }, /Set kafka.nodes to 2/],
  [{ faults: [{ ...KILL, target: "brocker" }] }, /Did you mean "broker"/],
  [{ faults: [{ ...KILL, target: "broker-2" }] }, /numbered from 1 to 1/],
  [{ faults: [{ ...KILL, at: "10s" }] }, /faults.0.at comes after the last phase/],
  [{ faults: [{ ...KILL, for: "20m" }] }, /outlasts the drain's limit/],
  [{ faults: [{ ...KILL, do: "pause" }] }, /needs for/],
  [
    {
      faults: [
        { ...KILL, for: "3s" },
        { ...KILL, at: "4s" },
      ],
    },
    /overlaps the kill of the pipeline at 2s/,
  ],
  [{ faults: [{ ...KILL, run: ["true"] }] }, /both do and run/],
  [{ faults: [{ at: "2s", run: ["echo", "{{nothing}}"] }] }, /Unknown placeholder/],
  [{ neighbours: { write: "1MB/s" }, kafka: EXISTING }, /only for a cluster that Tailmark starts/],
  [{ neighbours: { write: "1MB/s", behind: "5MB" } }, /no consumer/],
])("%j is refused", (more, message) => {
  expect(refusalOf({}, more)).toMatch(message);
});

test("other faults or neighbours make another workload, and another name or order does not", () => {
  const differing = (a, b) => workloadDifferences(planWith({}, a).workload, planWith({}, b).workload).length;
  const later = { ...KILL, at: "5s" };
  expect(differing({ faults: [KILL] }, {})).toBe(1);
  expect(differing({ faults: [KILL] }, { faults: [later] })).toBe(1);
  expect(differing({ neighbours: { write: "1MB" } }, { neighbours: { write: "2MB" } })).toBe(1);
  expect(differing({ faults: [KILL, later] }, { faults: [later, { ...KILL, name: "crash" }] })).toBe(0);
});

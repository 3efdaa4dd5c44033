import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { simulatedEntrant, untilClear } from "../../bench/support/simulated-experiments.js";
import { shareOfLook } from "../../src/analysis/looks.js";
import { bettersOf, estimateOf } from "../../src/analysis/ranking.js";
import { DEFAULT_RULES } from "../../src/analysis/rules.js";
import { sum } from "../../src/analysis/statistics.js";
import { judgeSweep } from "../../src/analysis/sweep.js";
import { designSweep, fingerprintOf, orderOf } from "../../src/experiment/sweep-design.js";
import { metricNamed } from "../../src/record/metric.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { sweepDocument } from "../../src/report/sweep-document.js";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { loadVariants } from "../../src/scenario/variants.js";
import { noiseOf } from "../support/ledger.js";
import { workspace } from "../support/workspace.js";

const RULES = { ...DEFAULT_RULES, alsoGate: ["gcPause"] };
const P99 = { phase: "total", metric: "p99" };
const SCENARIO = `load: { phases: [{ name: steady, rate: 100, duration: 6s }] }
pipeline: { command: [ship, "{{batch}}"] }
vars: { batch: 1 }
`;

function variantsOf(text, vary = [], only = undefined) {
  return loadVariants([workspace().write("s.yaml", text)], { set: [], vary, only });
}
const designOf = (variants, settings = {}) =>
  designSweep(variants, { seed: 1, rankedBy: P99, rules: RULES, ...settings });

describe("variants", () => {
  test("of a grid are every combination, and a list or an escaped comma is one value", () => {
    const variants = variantsOf(SCENARIO, ["vars.batch=a\\,b, c", "pipeline.javaOptions=[-Da, -Db],-Dc"]);
    expect(variants.map(({ name, plan }) => [name, plan.pipeline[0].command[1], plan.pipeline[0].jvm.options])).toEqual(
      [
        ["batch=a,b javaOptions=[-Da, -Db]", "a,b", ["-Da", "-Db"]],
        ["batch=a,b javaOptions=-Dc", "a,b", ["-Dc"]],
        ["batch=c javaOptions=[-Da, -Db]", "c", ["-Da", "-Db"]],
        ["batch=c javaOptions=-Dc", "c", ["-Dc"]],
      ],
    );
  });

  test("in a scenario keep the file's order, and change only the keys that they name", () => {
    const text = `${SCENARIO}variants:\n  25: { pipeline: { env: { A: b } } }\n  17:\n  big: { vars.batch: 9 }\n`;
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      expect(
        variantsOf(saved).map(({ name, plan }) => [name, plan.pipeline[0].command[1], plan.pipeline[0].env]),
      ).toEqual([
        ["25", "1", { A: "b" }],
        ["17", "1", {}],
        ["big", "9", {}],
      ]);
    }
    expect(variantsOf(text, [], ["big", "17"]).map(({ name }) => name)).toEqual(["big", "17"]);
    expect(() => variantsOf(text, [], ["bog", "17"])).toThrow('Did you mean "big"?');
  });

  test.each([
    [["vars.bacth=1,2"], /^--vary vars.bacth .*used nowhere.*"batch"/],
    [["kafka.partitons=1,2"], /^--vary kafka.partitons .*"partitions"/],
    [["load.phases.stedy.rate=1,2"], /^--vary load.phases.stedy.rate .*"steady"/],
    [["kafka.partitions=1,many"], /"many" is not a number/],
    [["vars.batch=100,1,000"], /write 1,000 as 1000/],
    [["vars.batch=1,"], /empty/],
    [["vars.batch=1,2", "VARS.batch=3"], /twice/],
    [["vars.batch"], /Write it as/],
    [["vars.batch=1"], /at least two/],
    [[..."abcdefghijklmnopqrst"].map((key) => `labels.${key}=1,2`), /1,048,576 variants/],
  ])("from %j are refused", (vary, message) => {
    expect(() => variantsOf(SCENARIO, vary)).toThrow(message);
  });

  test("that are wrong in a scenario are all reported, by line", () => {
    const text = `${SCENARIO}variants:\n  a: { vars.btch: 2 }\n  b: { kafka.nods: 3 }\n`;
    expect(() => variantsOf(text)).toThrow(/s.yaml:5:3 .*"a".*"batch".*\n.*s.yaml:6:3 .*"b".*"nodes"/);
  });

  test("that run the same thing are named, and a secret is in no name", () => {
    const { variants, notes } = designOf(variantsOf(SCENARIO, ["vars.batch=5,5", "pipeline.env.PASSWORD=hunter2"]));
    expect(JSON.stringify(variants.map(({ name, settings }) => [name, settings]))).not.toContain("hunter2");
    expect(notes).toEqual(["These variants run the same thing: batch=5 PASSWORD=*** #1, batch=5 PASSWORD=*** #2."]);
  });

  test.each(bundledScenarios().filter((name) => name.startsWith("sweep-")))("of %s all compile, and differ", (name) => {
    const { notes } = designOf(loadVariants([name], { set: [], vary: [] }));
    expect(notes.join()).not.toContain("the same thing");
  });

  test("with another setting or seed are another sweep, which cannot be resumed as this one", () => {
    const variants = variantsOf(SCENARIO, ["vars.batch=1,2,3"]);
    const designs = [
      designOf(variants),
      designOf(variants),
      designOf(variants.slice(1)),
      designOf(variants, { seed: 2 }),
    ];
    const prints = designs.map(fingerprintOf);
    expect(prints.map((print) => prints.indexOf(print))).toEqual([0, 0, 2, 3]);
  });
});

test("a sweep shows its time, and one of days is refused unless confirmed", async () => {
  const { write, tailmark, dir } = workspace();
  const args = ["sweep", write("s.yaml", SCENARIO), "--vary", "vars.batch=1,2,3"];
  const [dry, long, lost] = await Promise.all([
    tailmark([...args, "--dry-run", "--json"]),
    tailmark([...args, "--set", "load.phases.steady.duration=4h"]),
    tailmark([...args, "--resume"]),
  ]);
  expect(dry).toMatchObject({ code: 0, stderr: expect.stringContaining("2m 30s"), record: { estimatedMs: 150_000 } });
  expect(long).toMatchObject({ code: 2, stderr: expect.stringMatching(/60h.*--yes/) });
  expect(lost).toMatchObject({ code: 2, stderr: expect.stringContaining("no such sweep") });
  expect(existsSync(join(dir, "results"))).toBe(false);
});

test("each round has every variant once, in an order that the seed decides and that favours none", () => {
  const rounds = (seed) => Array.from({ length: 600 }, (_, round) => orderOf([..."abc"], seed, round).join(""));
  const orders = rounds(1);
  expect(rounds(1)).toEqual(orders);
  expect(rounds(2)).not.toEqual(orders);
  expect([...new Set(orders)].sort()).toEqual(["abc", "acb", "bac", "bca", "cab", "cba"]);
  for (const order of new Set(orders)) expect(orders.filter((each) => each === order).length).toBeGreaterThan(70);
});

describe("a ranking", () => {
  const entrant = (name, level, more = {}, probes = undefined) => {
    const hour = name.charCodeAt(0);
    const made = simulatedEntrant(name, hour, { repeats: 5, level, noise: noiseOf(0.05, hour * 7919), ...more });
    for (const [index, { total, phases }] of made.runs[0].repeats.entries()) {
      for (const figures of [total, ...phases]) figures.probes = probes?.(index);
    }
    made.runs[0].total.probes = probes?.(0);
    made.runs[0].phases = made.runs[0].repeats[0].phases;
    return made;
  };
  const costing = (seconds) => (repeat) => ({ cpuPerMillion: seconds + repeat });

  test("names ties, and which variants another outdoes in both P99 and CPU", () => {
    const entrants = [
      entrant("slow", 300, {}, costing(300)),
      entrant("a", 100, {}, costing(200)),
      entrant("b", 102, {}, costing(200)),
      entrant("cheap", 200, {}, costing(50)),
    ];
    const judged = judgeSweep(entrants, P99, RULES);
    expect(judged).toMatchObject({ verdict: "ranked", winner: null });
    expect(judged.variants.map(({ rank, tiedWith, outdoneBy }) => [rank, tiedWith, outdoneBy])).toEqual([
      [4, [], ["a", "b", "cheap"]],
      [1, ["b"], []],
      [1, ["a"], []],
      [3, [], []],
    ]);
    const page = renderMarkdown(sweepDocument({ ...judged, id: "1", scenario: "s", rounds: 5, seed: 1, notes: [] }));
    expect(page).toMatch(/The trade between P99 and CPU.*NO WINNER/s);
    expect(judgeSweep(entrants, { phase: "total", metric: "cpuPerMillion" }, RULES).winner).toBe("cheap");
  });

  test("gives no place to a variant that is quick because it loses lines, or that would not start", () => {
    const losing = entrant("losing", 10, { lost: () => 5 });
    losing.runs[0].verdict = "fail";
    const dead = { ...entrant("dead", 1), runs: [], failure: "No Java." };
    const { winner, variants } = judgeSweep([losing, dead, entrant("a", 100), entrant("b", 200)], P99, RULES);
    expect(winner).toBe("a");
    expect(variants.map(({ rank, verdict }) => `${rank} ${verdict}`)).toEqual([
      "null fail",
      "null broken",
      "1 pass",
      "2 pass",
    ]);
  });

  test.each([
    [2, 5],
    [3, 3],
    [8, 3],
    [4, 1],
  ])("of %i identical variants with %i repeats tells any two apart in under one sweep in 20", (count, repeats) => {
    const noise = noiseOf(0.2, 11);
    const sweeps = Array.from({ length: 400 }, () => {
      const groups = Array.from({ length: count }, () => Array.from({ length: repeats }, () => 100 * noise()));
      return bettersOf(metricNamed("p99"), groups, DEFAULT_RULES).flat().length > 0;
    });
    expect(sweeps.filter(Boolean).length / sweeps.length).toBeLessThan(0.05);
  });

  test("has intervals that hold the true level 95 times in 100", () => {
    const noise = noiseOf(0.2, 5);
    const estimates = Array.from({ length: 2000 }, () => estimateOf([noise(), noise(), noise()]));
    expect(estimates.filter(({ low, high }) => low < 1 && high > 1).length / 2000).toBeCloseTo(0.95, 1.5);
    expect(estimateOf([7])).toEqual({ value: 7, low: null, high: null });
  });

  describe("of two", () => {
    const verdictOf = (before, after) =>
      judgeSweep([entrant("a", 100, {}, before), entrant("b", 100, {}, after)], P99, RULES);
    const pausing =
      (...pauses) =>
      (repeat) => ({ gcPause: pauses[repeat % pauses.length] });

    test("is a regression when only the CPU per line or the GC pause has grown", () => {
      expect(verdictOf(costing(100), costing(100)).verdict).toBe("no-change");
      expect(verdictOf(costing(100), costing(200)).verdict).toBe("regression");
      expect(verdictOf(pausing(5, 6), pausing(50, 55)).verdict).toBe("regression");
    });

    test("is not held back by GC that is erratic or absent, and says so", () => {
      const erratic = verdictOf(pausing(0, 20), pausing(22, 0));
      expect([erratic.verdict, erratic.reasons.at(-1)]).toEqual(["no-change", expect.stringContaining("had no say")]);
      expect(verdictOf(pausing(5), undefined).verdict).toBe("no-change");
    });

    test("is a regression when only the capacity has fallen", () => {
      const searched = (name, linesPerSecond) => {
        const [run] = entrant(name.toUpperCase(), 100).runs;
        for (const { total } of run.repeats) total.capacity = linesPerSecond;
        return { ...entrant(name, 100), searches: [{ ...run, capacity: { atLeast: false } }] };
      };
      expect(judgeSweep([searched("a", 9000), searched("b", 6000)], P99, RULES)).toMatchObject({
        verdict: "regression",
        comparison: { verdict: "no-change", rules: { falseAlarms: 0.025 } },
        capacityComparison: { verdict: "regression" },
      });
    });
  });
});

describe("repeating until the answer is clear", () => {
  test("spends exactly the whole error budget, whenever the time ends", async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 10 }), fc.nat(200), (first, more) => {
        const shares = Array.from({ length: more + 1 }, (_, index) =>
          shareOfLook(first + index, first, index === more),
        );
        expect(sum(shares)).toBeCloseTo(1, 9);
      }),
    );
  });

  test("keeps false alarms under 5%, which looking with the whole budget does not", () => {
    const equal = { trials: 150, spread: 0.3, factor: 1, mostRounds: 12 };
    const alarms = ({ regression, improvement }) => regression + improvement;
    expect(alarms(untilClear(equal))).toBeLessThan(0.05);
    expect(alarms(untilClear({ ...equal, shareAt: () => 1 }))).toBeGreaterThan(0.08);
  });

  test("catches a real rise, and stops early", () => {
    const { regression, rounds } = untilClear({ trials: 100, spread: 0.1, factor: 1.3, mostRounds: 18 });
    expect(regression).toBeGreaterThan(0.95);
    expect(rounds).toBeLessThan(9);
  });
});

test("a variant is named by the end of a path, unless another path ends alike", () => {
  const names = (paths) =>
    loadVariants(["flume-gate"], { set: [], vary: [`labels.at=${paths}`] }).map(({ name }) => name);
  expect(names("/opt/jdk-17,/opt/jdk-25")).toEqual(["at=jdk-17", "at=jdk-25"]);
  expect(names("/17/Home,/25/Home")).toEqual(["at=/17/Home", "at=/25/Home"]);
});

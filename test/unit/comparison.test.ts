import { expect, test } from "vitest";
import { compare } from "#dist/analysis/comparison.js";
import { differences } from "#dist/analysis/differences.js";
import { DEFAULT_RULES } from "#dist/analysis/rules.js";
import { noiseOf, simulatedRun } from "../support/ledger.js";

const run = (hour, simulation = {}) =>
  simulatedRun({ hour, repeats: 5, noise: noiseOf(0.02, hour + 1), ...simulation });
const side = (...runs) => ({ name: runs[0].id, runs });
const judged = (base, candidate, rules = {}, ledger = []) =>
  compare(side(base), [side(candidate)], { ...DEFAULT_RULES, ...rules }, () => ledger).candidates[0];
const figure = ({ figures }, metric, phase = "total") =>
  figures.find((each) => each.metric === metric && each.phase === phase);

function edited(record, edit) {
  const copy = structuredClone(record);
  edit(copy);
  return copy;
}

test("the verdict follows the change", () => {
  expect(judged(run(0), run(1)).verdict).toBe("no-change");
  expect(judged(run(0), run(1, { level: 150 })).verdict).toBe("regression");
  expect(judged(run(0), run(1, { level: 50 })).verdict).toBe("improvement");
});

test("a regression in one phase is named, and warm-up is left out", () => {
  const phases = ["steady", "burst"];
  const slowIn = (slow) => run(1, { phases, p99Factor: (phase) => (phase === slow ? 2 : 1) });
  expect(judged(run(0, { phases }), slowIn("burst")).reasons).toEqual([expect.stringContaining('P99 in "burst"')]);
  expect(judged(run(0, { phases }), slowIn("warm-up")).verdict).toBe("no-change");
});

test("the maximum is only shown, unless it is asked to gate", () => {
  const spiky = edited(run(1), ({ repeats }) => {
    for (const { total } of repeats) total.latencyMs.max *= 10;
  });
  expect(judged(run(0), spiky).verdict).toBe("no-change");
  expect(judged(run(0), spiky, { gate: ["max"] }).verdict).toBe("regression");
});

test.each(["steady", "warm-up"])("one new lost line in %s is a regression, whatever else got better", (where) => {
  const lossy = run(1, { level: 10, lost: (phase, repeat) => Number(phase === where && repeat === 3) });
  lossy.setup.machine.cores = 64;
  const { verdict, reasons } = judged(run(0), lossy, { gate: ["p99"] });
  expect(verdict).toBe("regression");
  expect(reasons[0]).toContain("New loss");
});

test("loss that was there before is judged like any figure", () => {
  const losing = (hour, lines) => run(hour, { lost: (_, repeat) => lines && lines + repeat });
  expect(judged(losing(0, 100), losing(1, 100)).verdict).toBe("no-change");
  expect(judged(losing(0, 100), losing(1, 200)).verdict).toBe("regression");
  expect(judged(losing(0, 100), losing(1, 0)).verdict).toBe("improvement");
});

test.each([
  ["partial", (record) => Object.assign(record, { partial: true })],
  ["inconclusive", (record) => Object.assign(record, { verdict: "inconclusive" })],
  ["not drained", (record) => Object.assign(record.phases[1], { pending: 5 })],
  ["held up", (record) => Object.assign(record.repeats[2].phases[1].harness, { delayedLines: 5000 })],
])("a run that is %s is neither a regression nor a pass", (cause, spoil) => {
  for (const level of [10, 100, 1000]) {
    const { verdict, reasons, figures } = judged(run(0), edited(run(1, { level }), spoil));
    expect(verdict).toBe("inconclusive");
    expect(reasons).toEqual([expect.stringContaining(cause)]);
    expect(figures.every((each) => each.verdict === "inconclusive")).toBe(true);
  }
});

test("a repeat that delivered nothing does not read as fast", () => {
  const empty = edited(run(1), ({ repeats }) => Object.assign(repeats[0].total.latencyMs, { p99: null }));
  expect(figure(judged(run(0), empty), "p99")).toMatchObject({ candidate: null, verdict: "inconclusive" });
});

test("different hardware is inconclusive until it is accepted, but a little reserved memory is not different", () => {
  const on = (machine) => edited(run(1, { level: 200 }), ({ setup }) => Object.assign(setup.machine, machine));
  expect(judged(run(0), on({ cores: 4 }))).toMatchObject({
    verdict: "inconclusive",
    reasons: [expect.stringContaining("cores: 2 -> 4")],
  });
  expect(judged(run(0), on({ cores: 4 }), { acceptHardware: true }).verdict).toBe("regression");
  expect(judged(run(0), on({ memoryBytes: 7.9e9, kernel: "7" })).verdict).toBe("regression");
});

test("different workloads are refused, with the difference named", () => {
  const faster = edited(run(1), ({ setup }) =>
    Object.assign(setup.workload.phases[1], { fromRate: 4000, toRate: 4000 }),
  );
  expect(() => judged(run(0), faster)).toThrow("phase steady rate: 2000 lines/s -> 4000 lines/s");
});

test("one run against one uses a band, and the ledger's spread once the same setup has a history", () => {
  const single = (hour, more) => run(hour, { repeats: 1, ...more });
  const [base, slower] = [single(20), single(21, { level: 130, config: "linger.ms = 20" })];
  const alone = judged(base, slower);
  expect(alone).toMatchObject({ verdict: "inconclusive", repeatsNeeded: expect.any(Number) });
  expect(figure(alone, "p99").interval.noise).toBe("band");
  expect(judged(base, single(21, { level: 200 })).verdict).toBe("regression");

  const past = (more) => [0, 1, 2, 3, 4, 5].map((hour) => single(hour, more));
  const informed = judged(base, slower, {}, past());
  expect(informed).toMatchObject({ verdict: "regression", historyRuns: 6 });
  expect(figure(informed, "p99").interval.noise).toBe("history");
  expect(judged(base, slower, {}, past({ config: "something = else" })).historyRuns).toBe(0);
});

test("candidates share one error budget, and the worst decides", () => {
  const of = (...runs) =>
    compare(
      side(run(0)),
      runs.map((each) => side(each)),
      DEFAULT_RULES,
    );
  const both = of(run(1, { level: 50 }), run(2, { level: 200 }));
  expect([both.verdict, ...both.candidates.map(({ verdict }) => verdict)]).toEqual([
    "regression",
    "improvement",
    "regression",
  ]);
  expect([of(run(1)).alpha, both.alpha]).toEqual([0.05 / 3, 0.05 / 6]);
});

test("a run is not its own evidence", () => {
  expect(judged(run(0), run(0))).toMatchObject({
    verdict: "no-change",
    reasons: [expect.stringContaining("same run")],
  });
  const slow = run(1, { level: 200 });
  expect(compare(side(run(0), slow), [side(slow)], DEFAULT_RULES).verdict).toBe("regression");
});

test("what changed names the config line, the JDK, the options and the version, and not line endings", () => {
  const before = run(0, { config: "a = 1\nlinger.ms = 0\nb = 2\n" });
  const after = edited(run(1, { config: "\uFEFFa = 1\r\n\r\nlinger.ms = 20\r\nb = 2" }), ({ setup }) => {
    Object.assign(setup.pipeline[0], {
      version: "1.12.0",
      java: { version: "25", vendor: "Temurin" },
      javaOptions: ["-XX:+UseZGC"],
    });
    setup.pipeline[0].configs[0].name = "tuned.conf";
  });
  expect(differences(before, after)).toEqual({
    settings: [
      { what: "pipeline version", before: "1.11.0", after: "1.12.0" },
      { what: "pipeline JDK", before: "17.0.15 (Debian)", after: "25 (Temurin)" },
      { what: "pipeline JVM options", before: "-Xmx1g", after: "-XX:+UseZGC" },
    ],
    configs: [{ file: "agent.conf -> tuned.conf", lines: ["- linger.ms = 0", "+ linger.ms = 20"] }],
  });
});

test("a change that the clocks of two fleets could have made or hidden is inconclusive", () => {
  const within = (uncertaintyMs, record) =>
    edited(record, ({ repeats }) => Object.assign(repeats[0], { hosts: [{ name: "a", clock: { uncertaintyMs } }] }));
  const verdicts = (uncertaintyMs) =>
    [100, 150].map((level) => judged(within(uncertaintyMs, run(0)), within(uncertaintyMs, run(1, { level }))));
  expect(verdicts(0.1)).toMatchObject([{ verdict: "no-change" }, { verdict: "regression" }]);
  expect(verdicts(100)).toMatchObject([{ verdict: "inconclusive" }, { verdict: "inconclusive" }]);
  expect(verdicts(100)[1].reasons.at(-1)).toContain("clocks may be off by 200 ms");
});

test("CPU per line gates by default, as one more test in the same budget", () => {
  const phases = ["steady", "burst"];
  const [base, hungry] = [run(0, { phases, cpu: 100 }), run(1, { phases, cpu: 150 })];
  expect(judged(base, hungry)).toMatchObject({
    verdict: "regression",
    reasons: [expect.stringMatching(/^CPU per million lines went from/)],
  });
  expect(compare(side(base), [side(hungry)], DEFAULT_RULES).alpha).toBe(0.05 / 10);
  // At 2,000 lines/s, this is a hundredth of a core more.
  expect(judged(run(0, { cpu: 5 }), run(1, { cpu: 10 })).verdict).toBe("no-change");
});

test("CPU that was not probed, or is only noisy, holds back no verdict unless it was asked for", () => {
  const [old, probed] = [run(0), run(1, { cpu: 100 })];
  expect(judged(old, probed)).toMatchObject({ verdict: "no-change", changed: { settings: [], configs: [] } });
  expect(judged(probed, old).reasons[1]).toContain("not probed");
  expect(judged(old, probed, { gate: ["cpuPerMillion"] }).verdict).toBe("inconclusive");
  const single = (hour, cpu) => run(hour, { repeats: 1, level: 0.5, cpu });
  expect(judged(single(0, 100), single(1, 110))).toMatchObject({
    verdict: "no-change",
    reasons: [expect.anything(), expect.stringContaining("too noisy")],
  });
  expect(judged(single(0, 100), single(1, 160)).verdict).toBe("inconclusive");
});

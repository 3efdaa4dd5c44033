import { expect, test } from "vitest";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { loadPlan } from "../../src/scenario/compile.js";
import { nameOfFile } from "../../src/scenario/names.js";
import { parseBytes, parseDurationMs, parseNumber } from "../../src/scenario/quantities.js";
import { workspace } from "../support/workspace.js";

const SCENARIO = `name: checkout
load:
  files: 2
  phases:
    - { name: warm-up, rate: 1000, duration: 10s, warmup: true }
    - { name: burst, rate: { from: 2k, to: 10_000 }, duration: 1m30s }
pipeline:
  use: flume
  version: 1.10
thresholds:
  - burst.p99.9 < 2s
`;

function planOf(text, ...overrides) {
  return loadPlan(workspace().write("checkout.yaml", text), overrides);
}

function problemsOf(text, ...overrides) {
  try {
    planOf(text, ...overrides);
  } catch (error) {
    expect(error.kind).toBe("usage");
    return error.message.replace(/^\S*\/checkout/gm, "checkout");
  }
  throw new Error("The scenario was accepted.");
}

test("a scenario compiles to plain data", () => {
  const plan = planOf(SCENARIO);
  expect(plan).toMatchObject({
    streams: ["tailmark-1.log", "tailmark-2.log"],
    workload: { lineBytes: 256, phases: [{ warmup: true }, { fromRate: 2000, toRate: 10_000, durationMs: 90_000 }] },
    pipeline: [{ version: "1.10", command: expect.arrayContaining(["--name", "agent"]) }],
    thresholds: [{ phase: "burst", metric: "p999", operator: "<", limit: 2000 }],
    drain: { quietMs: 30_000, limitMs: 600_000 },
  });
  expect(structuredClone(plan)).toEqual(plan);
});

test("the resolved scenario is a scenario, and the same one", () => {
  const { scenario, workload } = planOf(SCENARIO);
  expect(planOf(JSON.stringify(scenario))).toMatchObject({ scenario, workload });
});

test.each(bundledScenarios())("the bundled scenario %s compiles", (name) => {
  expect(loadPlan(name).name).toBe(name);
});

test.each([
  ["CRLF and a byte-order mark", `\ufeff${SCENARIO.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${SCENARIO}`, "utf16le")],
  [
    "other letter case",
    SCENARIO.replace("files", "Files").replace("true", "Yes").replace("10s", "10S").replace("flume", "Flume"),
  ],
  ["blank lines and trailing spaces", SCENARIO.replaceAll("\n", "  \n\n")],
])("%s changes nothing", (_, text) => {
  const { write } = workspace();
  expect(loadPlan(write("other.yaml", text))).toMatchObject({
    ...loadPlan(write("clean.yaml", SCENARIO)),
    scenario: {},
  });
});

test("every problem is reported at once, with its line and the nearest valid name", () => {
  const text = `${SCENARIO.replace("10s", "30").replace("files: 2", "files: 0")}kafka:\n  partitons: 3\n`;
  expect(problemsOf(text).split("\n")).toEqual([
    "checkout.yaml:3:10  load.files must be from 1 to 4,000.",
    'checkout.yaml:5:46  "30" has no unit. Write 30s, 30m or 30ms.',
    'checkout.yaml:13:3  Unknown key "partitons". Did you mean "partitions"?',
  ]);
});

test.each([
  ["thresholds.0=p98 < 1s", 'Unknown figure "p98"'],
  ["thresholds.0=brust.max < 1s", 'Did you mean "burst"?'],
  ["thresholds.0=warm-up.p99 < 1s", "is a warm-up phase"],
  ["thresholds.0=p99 < 500", "has no unit"],
  ["thresholds.0=fast", "is not a threshold"],
  ["load.phases.burst.rate=1,500", "has a comma"],
  ["load.phases.burst.rate=1e9", "must be from 0 to 20,000,000"],
  ["load.phases.burst.warmup=true", "nothing to measure"],
  ["load.phases.burst.name=Warm-Up", "Another phase"],
  ["load.phases.bust.rate=1", 'Did you mean "burst"?'],
  ["load.lineByts=1", '--set load.lineByts  Unknown key "lineByts". Did you mean "lineBytes"?'],
  ["load.fileName=app.log", "Put {{n}}"],
  ["load.fileName=../app.log", "is a path"],
  ["load.weights=[1,2,3]", "3 weights for 2"],
  ["load.filtered=(", "Invalid regular expression"],
  ["name=../elsewhere", "names a folder"],
  ["pipeline.use=flum", 'Did you mean "flume"?'],
  ["pipeline.command=[cat]", "exactly one of"],
  ["pipeline.config=absent.conf", "there is no such file"],
  ["vars.batchSiz=5", 'Did you mean "batchSize"?'],
  ["kafka.config.listeners=PLAINTEXT://:9092", "is set by Tailmark"],
  ["kafka.brokers=localhost", "host:9092"],
  ["__proto__.polluted=1", "cannot be a key"],
  ["repeat", "path.to.key=value"],
])("--set %s is refused", (override, message) => {
  expect(problemsOf(SCENARIO, override)).toContain(message);
});

test.each([
  ["", "load is missing"],
  ["load: [", "not valid YAML"],
  [SCENARIO.replace("  files", "\tfiles"), "3:1  This line is indented with a tab"],
  [SCENARIO.replace("name: checkout", "name:\u00a0checkout"), "no-break space"],
  [SCENARIO.replace("rate: 1000", "rate: 1,000"), "without commas"],
  [SCENARIO.replace("use: flume", "command: [cat, {{logDir}}]"), "needs quotes"],
  [SCENARIO.replace("use: flume", 'command: [cat, "{{logdir}}"]'), 'Did you mean "logDir"?'],
  [`a: ${"[".repeat(50_000)}`, "not valid YAML"],
  ["#".repeat(2_000_000), "over the limit"],
])("bad file %# is refused with its cause", (text, message) => {
  expect(problemsOf(text)).toContain(message);
});

test("--set reaches list items by name or number, and keys that hold dots", () => {
  const plan = planOf(
    SCENARIO,
    "load.phases.burst.rate=5",
    "load.phases[0].rate=7",
    "kafka.config.num.io.threads=2",
    "vars.lingerMs=20",
  );
  expect(plan.workload.phases.map(({ toRate }) => toRate)).toEqual([7, 5]);
  expect(plan.kafka.config).toEqual({ "num.io.threads": "2" });
  expect(plan.pipeline[0].configs[0].text).toContain("linger.ms = 20\n");
});

test("quantities are read as people write them", () => {
  expect(["1.1s", "250 ms", "1h 30m", "500us"].map(parseDurationMs)).toEqual([1100, 250, 5_400_000, 0.5]);
  expect(["256", "4KiB", "64 mb"].map(parseBytes)).toEqual([256, 4096, 64e6]);
  expect(["2k", "1.5M", "1e3", "10_000"].map(parseNumber)).toEqual([2000, 1.5e6, 1000, 10_000]);
});

test("a label that looks like YAML stays text", () => {
  expect(loadPlan("quickstart", ["labels.change=[PROJ-12] bigger batches"]).labels.change).toBe(
    "[PROJ-12] bigger batches",
  );
});

test("a file's name gives the same scenario however its accents are stored", () => {
  expect(["cafe\u0301 1.yaml", "caf\u00e9 1.yml", "विलंब.yaml"].map(nameOfFile)).toEqual([
    "caf\u00e9-1",
    "caf\u00e9-1",
    "विलंब",
  ]);
});

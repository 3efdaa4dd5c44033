import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const drain = { quiet: "1s" };

test("known drops, duplicates, reordering and damage are counted exactly, and the percentiles match", async () => {
  const faults = {
    delayMs: 200,
    drop: [100, 7],
    dropFrom: 995,
    duplicate: [100, 20],
    swap: [100, 40],
    damage: [500, 60],
  };
  const { code, record, stderr } = await workspace().run({
    load: steady(1000, "2s", { files: 2 }),
    pipeline: testShipper(faults),
    kafka: await sharedKafka(3, { "message.timestamp.type": "CreateTime" }),
    drain,
  });
  const ofStream = { written: 1000, delivered: 983, lost: 17, pending: 0, duplicates: 10, reordered: 10, damaged: 2 };
  expect(record.streams).toMatchObject([ofStream, ofStream]);
  expect(record.total).toMatchObject(
    Object.fromEntries(Object.entries(ofStream).map(([name, count]) => [name, 2 * count])),
  );
  const ranges = record.repeats[0].lostRanges.filter(({ stream }) => stream === "tailmark-2.log");
  expect(ranges.map(({ from, to }) => (from === to ? from : [from, to]))).toEqual([
    7,
    60,
    107,
    207,
    307,
    407,
    507,
    560,
    607,
    707,
    807,
    907,
    [995, 999],
  ]);
  expect(record.total.latencyMs.min).toBeGreaterThanOrEqual(200);
  expect(record.total.latencyMs.p50).toBeLessThan(250);
  const [shipper, rest] = record.stages.total;
  expect([shipper.name, rest.name]).toEqual(["shipper", "queueing, producing and delivery"]);
  expect(shipper.typicalMs).toBeGreaterThan(199);
  expect(shipper.meanMs + rest.meanMs).toBeCloseTo(record.total.latencyMs.mean, 1);
  expect(record.routes.partitions.reduce((all, { lines }) => all + lines, 0)).toBe(record.total.delivered);
  expect([code, record.verdict]).toEqual([1, "fail"]);
  expect(stderr).toMatch(/About to send 2,000 lines \(512 KB\) to the topic "test-/);
});

test("a slow tenth shows in P95 and not in P50, and repeats merge", async () => {
  const space = workspace();
  const { code, record } = await space.run(
    {
      load: {
        phases: [
          { name: "warm-up", rate: 500, duration: "400ms", warmup: true },
          { rate: 500, duration: "1s" },
        ],
      },
      pipeline: testShipper({ delayMs: 100, slow: [10, 0], slowMs: 700 }),
      kafka: await sharedKafka(),
      thresholds: ["p50 < 400ms", "p95 < 400ms"],
    },
    ["--repeat", "2"],
  );
  expect(record.repeats.map(({ total }) => total.delivered)).toEqual([500, 500]);
  expect(record.phases.map(({ delivered }) => delivered)).toEqual([400, 1000]);
  expect(record.total.latencyMs.p50).toBeGreaterThanOrEqual(100);
  expect(record.total.latencyMs.p95).toBeGreaterThanOrEqual(700);
  expect(record.total.latencyMs.p95).toBeLessThan(900);
  expect([code, ...record.thresholds.map(({ verdict }) => verdict)]).toEqual([1, "pass", "fail"]);

  const stored = space.filesIn(join("results", "scenario", record.id));
  expect(JSON.parse(stored["run.json"])).toEqual(record);
  const seconds = stored["timeline.jsonl"]
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => kind === "second");
  expect(seconds.reduce((lines, { latency }) => lines + latency.count, 0)).toBe(1400);
});

test("lines that the pipeline is meant to filter out are not lost", async () => {
  const { code, record } = await workspace().run({
    load: steady(500, "2s", { filtered: "DEBUG" }),
    pipeline: testShipper({ exclude: "DEBUG" }),
    kafka: await sharedKafka(),
  });
  expect(record.total.filtered).toBeGreaterThan(50);
  expect(record.total).toMatchObject({ written: 1000 - record.total.filtered, lost: 0 });
  expect(code).toBe(0);
});

test("lines outstanding at the drain's limit are pending, and fail the run", async () => {
  const { code, record } = await workspace().run({
    load: steady(100, "1s"),
    pipeline: testShipper({ slow: [2, 0], slowMs: 60_000 }),
    kafka: await sharedKafka(),
    drain: { limit: "1s" },
  });
  expect(record.total).toMatchObject({ delivered: 50, lost: 0, pending: 50 });
  expect([code, record.reasons[0]]).toEqual([1, expect.stringContaining("undrained")]);
});

test("on a cluster that is not ours, the load stops when the backlog passes its limit", async () => {
  const { code, record } = await workspace().run({
    load: steady(2000, "5m", { maxBacklog: "500KB" }),
    pipeline: testShipper({ dropFrom: 0 }),
    kafka: await sharedKafka(),
  });
  expect([record.partial, record.reasons[0]]).toEqual([true, expect.stringContaining("The load was stopped")]);
  expect(record.total.written).toBeLessThan(20_000);
  // A further reason is the harness's own delay, on a busy machine, and then the pipeline is not blamed.
  expect(code).toBe(record.reasons.length > 1 ? 3 : 1);
});

async function freezing(pidOf) {
  const space = workspace();
  const pidFile = join(space.dir, "pid");
  const run = space.startRun({
    load: steady(1000, "5s"),
    pipeline: testShipper({ pidFile }),
    kafka: await sharedKafka(),
    thresholds: ["max < 1s"],
  });
  await run.untilSaid(/steady/);
  const pid = pidOf(run.child.pid, Number(readFileSync(pidFile, "utf8")));
  process.kill(pid, "SIGSTOP");
  await sleep(2000);
  process.kill(pid, "SIGCONT");
  return run.done;
}

test("freezing the harness for 2 s is inconclusive, not the pipeline's failure", async () => {
  const { code, record } = await freezing((harness) => harness);
  expect([code, record.verdict]).toEqual([3, "inconclusive"]);
  expect(record.reasons[0]).toMatch(/the harness itself held up/);
  expect(record.total).toMatchObject({ written: 5000, lost: 0 });
  expect(record.findings).toEqual([]);
});

test("freezing the pipeline for 2 s gives a 2 s maximum", async () => {
  const { code, record } = await freezing((_, pipeline) => pipeline);
  expect([code, record.verdict]).toEqual([1, "fail"]);
  expect(record.total.latencyMs.max).toBeGreaterThan(1990);
  expect(record.total.latencyMs.max).toBeLessThan(2400);
});

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

test("a pause shows as latency, and a command that fails is undone and makes the run inconclusive", async () => {
  const space = workspace();
  const kafka = await sharedKafka();
  const { code, record, stderr } = await space.run({
    load: steady(200, "3s"),
    pipeline: testShipper(),
    kafka,
    faults: [
      { at: "1s", target: "pipeline", do: "pause", for: "700ms" },
      { at: "2s", run: ["sh", "-c", "echo password=hunter22; exit 9"], undo: ["touch", "undone-{{topic}}"] },
    ],
    drain: { quiet: "500ms" },
  });
  expect(code, stderr).toBe(3);
  expect(record.total).toMatchObject({ written: 600, delivered: 600 });
  const [pause] = record.repeats[0].faults;
  expect(pause).toMatchObject({ name: "pause of the pipeline", effect: { lost: 0, duplicates: 0 } });
  expect(pause.effect.peakLatencyMs).toBeGreaterThan(600);
  expect(record.reasons.join()).toMatch(/The command sh at 2s could not be applied.*exited with code 9/);
  expect(stderr).toMatch(/pause of the pipeline +1s/);
  expect(existsSync(join(space.dir, `undone-${kafka.topic}`))).toBe(true);
  expect(stderr + Object.values(space.filesIn("results")).join()).not.toContain("hunter22");
});

test("lines that never come break a window's threshold, which stops the load early", async () => {
  const { code, record, stderr } = await workspace().run({
    load: steady(200, "10m"),
    pipeline: testShipper({ dropFrom: 100 }),
    kafka: await sharedKafka(),
    thresholds: ["stop if p99 > 300ms for 1s", "lost <= 100%"],
    drain: { quiet: "500ms" },
  });
  expect(code, stderr).toBe(1);
  expect(record).toMatchObject({ partial: true, total: { delivered: 100, pending: 0 } });
  expect(record.repeats[0].windows).toMatchObject([{ verdict: "fail", worstMs: null, breach: { atMs: 0 } }]);
});

test("a run with no end stops on SIGTERM, sends what it still holds, and is judged whole", async () => {
  const { child, done, untilSaid } = workspace().startRun({
    load: steady(100, "forever", { into: "kafka", producer: { linger: "700ms" } }),
    kafka: await sharedKafka(),
  });
  await untilSaid(/Ctrl-C ends it/);
  child.kill("SIGTERM");
  const { code, record, stderr } = await done;
  expect([0, 3], stderr).toContain(code);
  expect(record).toMatchObject({ partial: false, total: { lost: 0, pending: 0 } });
  expect(record.total.delivered).toBeGreaterThan(100);
  expect(record.total.harness.targetPerSecond).toBeCloseTo(100, -1);
});

test("a canary serves its figures, and after kill -9 its fault is undone and its checkpoint opens", async () => {
  const space = workspace();
  const scenario = {
    load: steady(100, "forever"),
    pipeline: testShipper(),
    kafka: await sharedKafka(),
    faults: [{ at: "1s", for: "1h", name: "drill", run: ["true"], undo: ["touch", "undone"] }],
  };
  const { child, done } = space.startRun(scenario, ["--metrics", "0"]);
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  const stored = () =>
    readdirSync(join(space.dir, "results"), { recursive: true }).find((path) => path.endsWith("run.json"));
  await expect.poll(stored, { timeout: 100_000, interval: 200 }).toBeDefined();
  const metrics = await (await fetch(/http:\/\/127\.0\.0\.1:\d+\/metrics/.exec(said)[0])).text();
  child.kill("SIGKILL");
  await done;

  const figure = (name) =>
    Number(
      metrics
        .split("\n")
        .find((line) => line.startsWith(name))
        .split(" ")[1],
    );
  expect(figure("tailmark_lines_delivered_total")).toBeGreaterThan(500);
  expect(figure("tailmark_latency_seconds_count")).toBe(figure("tailmark_lines_delivered_total"));
  expect(figure('tailmark_fault_active{fault="drill"')).toBe(1);
  const { stdout, stderr } = await space.tailmark(["report", "latest"]);
  expect(stdout, stderr).toMatch(/drill +1s[\s\S]*INCONCLUSIVE \(partial run\)/);
  expect(JSON.parse(readFileSync(join(space.dir, "results", stored()), "utf8")).total.delivered).toBeGreaterThan(500);
  await expect.poll(() => existsSync(join(space.dir, "undone")), { timeout: 20_000 }).toBe(true);
});

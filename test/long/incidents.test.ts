import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

test("a shipper that follows neither renames nor new files catches up with a backlog, and loses just the rest", async () => {
  const space = workspace();
  const { code, record, stderr } = await space.run({
    load: steady(400, "1500ms", {
      files: [{}, { appears: "1s" }],
      backlog: { lines: 2000 },
      rotation: { every: "64KB" },
    }),
    pipeline: testShipper(),
    kafka: await sharedKafka(),
    drain: { quiet: "1s" },
  });
  expect(code, stderr).toBe(1);
  expect(record.phases).toMatchObject([
    { name: "backlog", written: 2000, delivered: 2000 },
    { written: 600, delivered: 250, lost: 350 },
  ]);
  const [{ backlog, lostRanges, rotations }] = record.repeats;
  expect(backlog.catchUpMs).toBeGreaterThanOrEqual(backlog.firstLineMs);
  expect(rotations).toBe(2);
  expect(lostRanges).toMatchObject([
    { stream: "tailmark-1.log", from: 2250, to: 2499, beside: [{ name: "rename" }] },
    { stream: "tailmark-2.log", from: 0, to: 99, beside: [{ name: "creation" }] },
  ]);
  expect(readdirSync(space.scratch)).toEqual([]);
});

test("after kill -9, rotated files and new folders go from the user's folder, and theirs stay", async () => {
  const space = workspace();
  space.write("logs/tailmark-1.log.gz", "theirs");
  const { child, done } = space.startRun({
    load: steady(400, "1m", { dir: "logs/new", files: [{}, { appears: "100ms" }], rotation: { every: "100ms" } }),
    pipeline: testShipper(),
    kafka: await sharedKafka(),
  });
  await vi.waitUntil(() => existsSync(join(space.dir, "logs/new/tailmark-2.log.3")), { timeout: 60_000 });
  child.kill("SIGKILL");
  await done;
  const left = () => [...readdirSync(join(space.dir, "logs")), ...readdirSync(space.scratch)];
  await expect.poll(left, { timeout: 20_000 }).toEqual(["tailmark-1.log.gz"]);
});

test("a pipeline that prints the sample as it dies does not put it in the ledger", async () => {
  const space = workspace();
  space.write("app.log", "09:00 zahlung für kunde fehlgeschlagen\n\tat Kasse.buchen\n");
  const { command } = testShipper({ exitAt: 20 });
  const { record, stderr } = await space.run({
    load: steady(100, "1s", { sample: "app.log" }),
    pipeline: { command: ["sh", "-c", 'sed "s/^/ERROR /" app.log; exec "$@"', "sh", ...command] },
    kafka: await sharedKafka(),
  });
  expect(record?.reasons.join(), stderr).toContain("quoted the sample");
  expect(JSON.stringify(space.filesIn("results"))).not.toMatch(/zahlung|Kasse/);
});

test("into Kafka, sampled lines of several rows are a record each, and their text stays out of the ledger", async () => {
  const space = workspace();
  space.write("app.log", "09:00 zahlung für kunde fehlgeschlagen\n\tat Kasse.buchen\n09:01 zahlung gebucht\n");
  const phases = [{ rate: 100, bursts: { rate: 1900, every: "500ms", for: "250ms" }, duration: "1s" }];
  const { record, stderr } = await space.run({
    load: { into: "kafka", sample: "app.log", arrivals: "poisson", phases },
    kafka: await sharedKafka(2),
    drain: { quiet: "300ms" },
  });
  expect(record?.total, stderr).toMatchObject({ written: 1000, delivered: 1000, damaged: 0 });
  expect(record.repeats[0].foreignRecords).toBe(0);
  expect(JSON.stringify(space.filesIn("results"))).not.toMatch(/zahlung|Kasse|MDk6MDAg/);
});

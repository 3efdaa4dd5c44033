import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { processesNaming } from "../support/processes.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const says = (pattern) => (run) => run.untilSaid(pattern);
const runs = (program) => (run, space) =>
  run.until(() => processesNaming(space.dir).some((line) => line.includes(program)));
const PAUSE = { at: "1s", target: "pipeline", do: "pause", for: "50s" };
/** It names the test's folder, so that it can be found. */
const stuck = ["sh", "-c", "sleep 300; :", "stuck {{workDir}}"];

// The load itself is interrupted in going-wrong.test.ts.
test.each([
  ["the broker's storage is formatted", runs("StorageTool"), { kafka: undefined }],
  ["the broker starts", runs("kafka.Kafka"), { kafka: undefined }],
  ["the broker warms up", says(/Warming/), { kafka: undefined, repeat: 2, load: steady(100, "1m") }],
  ["a command runs before the pipeline", runs("stuck"), { pipeline: { ...testShipper(), before: stuck } }],
  ["the pipeline is not yet ready", runs("stuck"), { pipeline: { command: stuck } }],
  ["the pipeline drains", says(/drain/i), { pipeline: testShipper({ drop: [10, 3] }) }, [1]],
  ["the pipeline is paused", says(/pause/i), { load: steady(100, "1m"), faults: [PAUSE] }, [1]],
  ["a second repeat runs", says(/\[2\/3\]/), { load: steady(100, "2s"), repeat: 3 }, [2]],
])("Ctrl-C while %s keeps just what was measured, and leaves nothing", async (_, reached, scenario, stored = []) => {
  const space = workspace();
  const usual = { load: steady(100, "1s"), pipeline: testShipper(), kafka: await sharedKafka() };
  const run = space.startRun({ ...usual, ...scenario });
  await reached(run, space);
  run.child.kill("SIGINT");
  const { code, stderr } = await run.done;
  expect([code, stderr]).toEqual([130, expect.stringContaining("interrupted by SIGINT")]);
  expect(stderr).not.toMatch(/^\s+at /m);
  const records = Object.entries(space.filesIn("results")).flatMap(([path, text]) =>
    path.endsWith("run.json") ? JSON.parse(text) : [],
  );
  expect(records.map(({ repeats }) => repeats.length)).toEqual(stored);
  for (const record of records)
    expect(record).toMatchObject({ partial: true, verdict: "inconclusive", total: { lost: 0 } });
  expect([readdirSync(space.scratch), processesNaming(space.dir)]).toEqual([[], []]);
});

test("Ctrl-C during a capacity search keeps the trials that it had finished", async () => {
  const space = workspace();
  space.write("s.yaml", { load: steady(20, "1s"), pipeline: testShipper(), kafka: await sharedKafka() });
  const search = space.start(["capacity", "s.yaml", "--max-rate", "20", "--warm-up", "0s", "--trial", "4s"]);
  await search.untilSaid(/Trial 1/);
  search.child.kill("SIGINT");
  expect((await search.done).code).toBe(130);
  expect((await space.tailmark(["report", "--json"])).record).toMatchObject({
    partial: true,
    verdict: "inconclusive",
    reasons: [expect.stringContaining("cut short"), expect.stringContaining("Trial 1")],
  });
  expect(Object.keys(space.filesIn("results"))).toContainEqual(expect.stringMatching(/trials.*run\.json$/));
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

async function check(scenario) {
  const space = workspace();
  const file = space.write("scenario.yaml", { load: steady(5000, "1m"), ready: { limit: "1500ms" }, ...scenario });
  const { record: checkup, ...result } = await space.tailmark(["check", file, "--json"]);
  expect(existsSync(join(space.dir, "results"))).toBe(false);
  return { ...result, checkup };
}

test("check sends no load, and shows how much other traffic the topic carries", async () => {
  const kafka = await sharedKafka();
  const neighbour = workspace().startRun({ load: steady(1000, "5m", { into: "kafka" }), kafka });
  await neighbour.untilSaid(/steady/);
  const { code, checkup, stderr } = await check({ pipeline: testShipper(), kafka, ready: { limit: "30s" } });
  expect([code, checkup.verdict], stderr).toEqual([0, "pass"]);
  expect(checkup.otherTraffic.recordsPerSecond / 1000).toBeCloseTo(1, 0);
  expect(checkup.otherTraffic.bytesPerSecond / checkup.otherTraffic.recordsPerSecond).toBeCloseTo(265, -1);
  neighbour.child.kill("SIGINT");
  expect((await neighbour.done).record.repeats[0].foreignRecords).toBeLessThan(200);
});

test.each([
  ["Java", { pipeline: { use: "flume", java: "no-jdk" } }, "Java was not found"],
  ["disk", { pipeline: testShipper(), load: steady("10m", "9m") }, "of disk"],
  ["Kafka", { pipeline: testShipper(), topic: "absent" }, 'no topic "absent"'],
  ["pipeline", { pipeline: { command: ["no-such-shipper"] } }, "no such program"],
  ["probe line", { pipeline: { command: ["sleep", "60"] } }, "nothing arrived"],
])("check names the hop that is broken: %s", async (hop, { topic, ...scenario }, cause) => {
  const { code, checkup } = await check({ ...scenario, kafka: { ...(await sharedKafka()), ...(topic && { topic }) } });
  const at = checkup.steps.findIndex(({ name }) => name === hop);
  expect(checkup.steps.map(({ status }) => status)).toEqual(
    checkup.steps.map((_, index) => (index < at ? "ok" : index === at ? "failed" : "not tried")),
  );
  expect([code, checkup.steps[at].detail]).toEqual([4, expect.stringContaining(cause)]);
});

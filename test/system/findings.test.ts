import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { ROOT, workspace } from "../support/workspace.js";

/** `npm run bench -- findings` plants every cause. */
test.each([
  ["timer", "agent.sources.logs.maxBackoffSleep = 1", true],
  ["batching", "agent.sinks.kafka.kafka.producer.linger.ms = 0", true],
  ["in-flight", "agent.sinks.kafka.kafka.producer.max.in.flight.requests.per.connection = 5", false],
])("%s, planted in Flume, is the first finding and is printed with its setting", async (id, setting, sharesBroker) => {
  const { tailmark, filesIn } = workspace();
  const kafka = sharesBroker ? ["--set", `kafka=${JSON.stringify(await sharedKafka())}`] : [];
  const { stdout, stderr } = await tailmark(["run", join(ROOT, `bench/plants/${id}.yaml`), ...kafka]);
  expect(stdout.split("\nFindings\n")[1], stdout + stderr).toContain(setting);
  const [, text] = Object.entries(filesIn("results")).find(([path]) => path.endsWith("run.json"));
  const { findings, stages } = JSON.parse(text);
  expect(findings[0].id, stdout).toBe(id);
  expect(findings[0].share).toBeGreaterThan(0.25);
  expect(stages.total.map(({ name }) => name)).toEqual(["reading", "channel", "producing", "delivery"]);
});

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { sharedKafka } from "../support/kafka.js";
import { startup } from "../support/startup.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const into = (producer, more = {}) => steady(6000, "500ms", { into: "kafka", producer, ...more });

test.each([
  { acks: "all", compression: "gzip", keys: 5 },
  { acks: "1", compression: "snappy", batchSize: 1 },
  { acks: "0", compression: "lz4", inFlight: 1 },
  { compression: "zstd", linger: "20ms" },
])("the broker takes batches built with %j, one stream for each partition", async (producer) => {
  const { record, stderr } = await workspace().run({ load: into(producer), kafka: await sharedKafka(3) });
  const whole = { written: 1000, delivered: 1000, duplicates: 0, reordered: 0 };
  expect(record?.streams, stderr).toMatchObject(
    [0, 1, 2].map((partition) => ({ name: `partition-${partition}`, ...whole })),
  );
});

test("lingering shows as latency, since a line is stamped as it enters the queue", async () => {
  const { record } = await workspace().run({
    load: into({ linger: "300ms", batchSize: "1MB" }),
    kafka: await sharedKafka(),
  });
  expect(record.total.latencyMs.max).toBeGreaterThanOrEqual(299);
});

test("a batch that the broker refuses is named", async () => {
  const kafka = await sharedKafka(1, { "max.message.bytes": "500" });
  const { code, stderr } = await workspace().run({ load: into({}), kafka });
  expect([code, stderr]).toEqual([4, expect.stringContaining("MESSAGE_TOO_LARGE")]);
});

test("a stalled broker shows as latency at the full rate, until the queue overflows and fails the run", async () => {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  await cluster.createTopic({ name: "direct", partitions: 1, replicas: 1, config: {} });
  const kafka = { brokers: formatAddress(broker.access.brokers[0]), topic: "direct" };
  const { service } = broker.nodes[0];

  const brief = workspace().startRun({ load: steady(200, "3s", { into: "kafka" }), kafka });
  await brief.untilSaid(/steady/);
  await service.pause();
  await sleep(1000);
  await service.resume();
  const { total } = (await brief.done).record;
  expect(total).toMatchObject({ written: 600, delivered: 600, duplicates: 0 });
  expect(total.latencyMs.max).toBeGreaterThan(900);
  expect(total.harness.generatorLagMs.max).toBeLessThan(500);

  const long = workspace().startRun({
    load: steady(100, "5m", { into: "kafka", lineBytes: 4000, producer: { queue: "1MiB" } }),
    kafka,
  });
  await long.untilSaid(/steady/);
  await service.pause();
  const { code, record } = await long.done;
  expect([code, record.reasons[0]]).toEqual([1, expect.stringContaining("Broker saturation")]);
});

import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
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

import { expect, test, vi } from "vitest";
import { Cluster } from "#dist/kafka/cluster.js";
import { startRig } from "#dist/run/rig.js";
import { loadPlan } from "#dist/scenario/compile.js";
import { startup } from "../support/startup.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

test("three nodes of Kafka 3.9 hold three copies, and the pipeline is sent only to their delayed addresses", async () => {
  const kafka = { version: "3.9.1", nodes: 3, partitions: 3, roundTrip: "20ms", config: { "min.insync.replicas": 2 } };
  const plan = loadPlan(workspace().write("s.yaml", { load: steady(1, "1s"), pipeline: testShipper(), kafka }));
  await using rig = await startRig(plan, startup);
  expect(rig.setup).toMatchObject({ nodes: 3, replicas: 3, roundTripMs: 20 });
  expect(rig.nodes.map(({ id }) => id)).toEqual([1, 2, 3]);
  const { name } = await rig.takeTopic("topic");
  for (const access of [rig.access, rig.pipelineAccess]) {
    using cluster = new Cluster({ brokers: access.brokers.slice(0, 1) });
    const { partitions } = await vi.waitFor(() => cluster.describe(name), 10_000);
    expect(partitions.map(({ replicas }) => replicas)).toEqual([3, 3, 3]);
    expect(new Set(partitions.map(({ leader }) => leader))).toEqual(new Set(access.brokers));
  }
  expect(rig.pipelineAccess.brokers).not.toContainEqual(rig.access.brokers[0]);
});

test("on Kafka 3.0, a line pays half the added round trip on its way in, and none on its way out", async () => {
  const { record, stderr } = await workspace().run({
    load: steady(20, "3s", { into: "kafka", producer: { acks: 0 } }),
    kafka: { version: "3.0.0", roundTrip: "600ms" },
  });
  expect(record?.total, stderr).toMatchObject({ delivered: 60, duplicates: 0 });
  // A busy machine can only add to a line's latency, so the quickest line shows the path.
  expect(record.total.latencyMs.min).toSatisfy((ms) => ms > 298 && ms < 590);
  expect(record.setup.kafka).toMatchObject({ version: "3.0.0", roundTripMs: 600 });
});

test("a setting that Kafka rejects is quoted", async () => {
  const kafka = { nodes: 2, config: { "num.io.threads": "plenty" } };
  const { code, stderr } = await workspace().run({ load: steady(1, "1s"), pipeline: testShipper(), kafka });
  expect([code, stderr]).toEqual([4, expect.stringMatching(/plenty.*num.io.threads.*Check kafka.version/s)]);
});

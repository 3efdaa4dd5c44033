import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Kafka, logLevel, Partitioners } from "kafkajs";
import { expect, onTestFinished, test, vi } from "vitest";
import { takeAnchor } from "#dist/clock/clock.js";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { startReader } from "#dist/reader/reader.js";
import { relayTo } from "../support/fleet.js";
import { sharedAccess, sharedKafka } from "../support/kafka.js";
import { MARKER_ID, marker } from "../support/lines.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

/** A topic, with kafkajs's own producer and admin on it, as an independent writer. */
async function topicWithClients(producerOptions = {}) {
  const { brokers, topic } = await sharedKafka();
  const kafka = new Kafka({
    brokers: [brokers],
    logLevel: logLevel.NOTHING,
    retry: { retries: 20, initialRetryTime: 50 },
  });
  const admin = kafka.admin();
  const producer = kafka.producer({
    createPartitioner: Partitioners.DefaultPartitioner,
    metadataMaxAge: 0,
    ...producerOptions,
  });
  await Promise.all([admin.connect(), producer.connect()]);
  onTestFinished(() => Promise.all([admin.disconnect(), producer.disconnect()]).then(() => {}));
  const send = (sequences, { partition = 0, through = producer } = {}) =>
    through.send({
      topic,
      messages: sequences.map((sequence) => ({ partition, value: `INFO ${marker({ sequence })}` })),
    });
  return { topic, admin, producer, send };
}

function read(topic, startOffset = 0) {
  const seen = { sequences: [], status: undefined, failures: [] };
  const reader = startReader(
    {
      access: sharedAccess(),
      topic,
      startOffsets: new Map([[0, startOffset]]),
      markerId: MARKER_ID,
      anchor: takeAnchor(),
    },
    {
      onFailure: (failure) => seen.failures.push(failure),
      onEvent({ status = seen.status, sightings = { rows: 0 } }) {
        seen.status = status;
        for (let row = 0; row < sightings.rows; row++) {
          for (let line = 0; line < sightings.count[row]; line++) seen.sequences.push(sightings.sequence[row] + line);
        }
      },
    },
  );
  onTestFinished(() => reader[Symbol.asyncDispose]());
  const until = (sequences) => vi.waitFor(() => expect(seen).toMatchObject({ sequences, failures: [] }), 20_000);
  return { seen, until };
}

test("reading starts at its offset, even inside a batch, and joins no group", async () => {
  const { topic, admin, send } = await topicWithClients();
  const groupsBefore = await admin.listGroups();
  await send([0, 1, 2, 3]);
  await read(topic, 2).until([2, 3]);
  expect(await admin.listGroups()).toEqual(groupsBefore);
});

test("aborted records never count, and committed ones do", async () => {
  const { topic, producer, send } = await topicWithClients({ transactionalId: "test", maxInFlightRequests: 1 });
  const live = read(topic);
  for (const [sequence, end] of ["commit", "abort", "commit", "abort", "abort", "commit"].entries()) {
    const transaction = await producer.transaction();
    await send([sequence], { through: transaction });
    await transaction[end]();
  }
  await live.until([0, 2, 5]);
  await read(topic).until([0, 2, 5]);
});

test("lines behind someone else's open transaction are late, and not lost", async () => {
  const { topic, producer } = await topicWithClients({ transactionalId: "theirs", maxInFlightRequests: 1 });
  const kafka = { brokers: formatAddress(sharedAccess().brokers[0]), topic };
  const run = workspace().startRun({ load: steady(20, "4s", { into: "kafka" }), kafka, drain: { quiet: "500ms" } });
  await run.untilSaid(/steady/);
  const transaction = await producer.transaction();
  await transaction.send({ topic, messages: [{ value: "theirs" }] });
  await run.untilSaid(/draining/);
  await sleep(3000);
  await transaction.commit();
  const { record, stderr } = await run.done;
  expect(record.total, stderr).toMatchObject({ delivered: 80, lost: 0 });
  expect(record.total.latencyMs.max).toBeGreaterThan(3000);
});

test("a partition added during a run is read from its start", async () => {
  const { topic, admin, send } = await topicWithClients();
  const { until } = read(topic);
  await send([0]);
  await until([0]);
  await admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] });
  using cluster = new Cluster(sharedAccess());
  await vi.waitFor(async () => expect((await cluster.offsets(topic, "end")).size).toBe(2), 10_000);
  await send([1, 2], { partition: 1 });
  await until([0, 1, 2]);
});

test("records that the broker removed unread are counted as such", async () => {
  const { topic, admin, send } = await topicWithClients();
  for (const sequence of [0, 1, 2]) await send([sequence]);
  await admin.fetchTopicOffsets(topic); // kafkajs deletes only from a topic that it has looked up
  await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: "2" }] });
  const { seen, until } = read(topic);
  await until([2]);
  await vi.waitFor(() => expect(seen.status.unreadOffsets).toBe(2));
});

test("asking after a topic does not create it, and a dead first broker is passed over", async () => {
  const closed = createServer().listen(0, "127.0.0.1");
  await once(closed, "listening");
  const dead = { host: "127.0.0.1", port: closed.address().port };
  closed.close();
  using cluster = new Cluster({ brokers: [dead, ...sharedAccess().brokers] });
  await expect(cluster.describe("absent")).rejects.toThrow("UNKNOWN_TOPIC");
  await expect(cluster.describe("absent")).rejects.toThrow("UNKNOWN_TOPIC");
});

test("a connection that the broker closed while it was idle does not fail the next request", async () => {
  const relay = await relayTo(sharedAccess().brokers[0].port);
  using cluster = new Cluster({ brokers: [{ host: "127.0.0.1", port: relay.port }] });
  await cluster.brokers();
  relay.cut();
  relay.isCut = false;
  await sleep(200);
  expect(await cluster.brokers()).toHaveLength(1);
});

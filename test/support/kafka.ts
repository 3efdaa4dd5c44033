import { randomUUID } from "node:crypto";
import { inject } from "vitest";
import { Cluster } from "#dist/kafka/cluster.js";

export const sharedAccess = () => ({ brokers: [{ host: "127.0.0.1", port: inject("brokerPort") }] });

/** A scenario's `kafka` section, for a new topic on the shared broker. */
export async function sharedKafka(partitions = 1, config = {}) {
  const topic = `test-${randomUUID()}`;
  using cluster = new Cluster(sharedAccess());
  await cluster.createTopic({ name: topic, partitions, replicas: 1, config });
  return { brokers: `127.0.0.1:${inject("brokerPort")}`, topic };
}

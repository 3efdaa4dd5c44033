import { anyText, choice, duration, integer, map, oneOrMany, section, text } from "./fields.js";
import { LIMITS } from "./limits.js";
import { topic, version } from "./names.js";
import { containerKeys } from "./schema-container.js";

/** Each node is a JVM with a heap of 1 GB. */
const MOST_NODES = 9;
/** Clients give up on a connection that is much slower. */
const LONGEST_ROUND_TRIP_MS = 2000;

export const kafka = section({
  version: version.optional(),
  runtime: choice("java", "docker").optional().describe("How Tailmark starts the brokers."),
  ...containerKeys,
  nodes: integer(1, MOST_NODES).optional().describe("How many brokers Tailmark starts."),
  partitions: integer(1, LIMITS.partitions).optional(),
  replicas: integer(1, MOST_NODES).optional().describe("Copies of each partition. By default one a node, up to 3."),
  roundTrip: duration(0, LONGEST_ROUND_TRIP_MS).optional().describe("Network delay between pipeline and brokers."),
  config: map(anyText).optional().describe("Settings of the brokers that Tailmark starts."),
  brokers: oneOrMany(text).optional().describe("host:port[,...] of an existing cluster."),
  properties: text.optional().describe("A Java or librdkafka client's file, for an existing cluster."),
  topic: topic.optional(),
  inputTopic: topic.optional().describe("With load.into: kafka, the topic that the pipeline reads."),
});

export function isExistingCluster({ brokers, properties }: { brokers?: unknown; properties?: string }): boolean {
  return brokers !== undefined || properties !== undefined;
}

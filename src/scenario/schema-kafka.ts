import { anyText, integer, map, oneOrMany, section, text } from "./fields.js";
import { LIMITS } from "./limits.js";
import { topic, version } from "./names.js";

export const kafka = section({
  version: version.optional(),
  partitions: integer(1, LIMITS.partitions).optional(),
  config: map(anyText).optional().describe("Settings of the broker that Tailmark starts."),
  brokers: oneOrMany(text).optional().describe("host:port[,...] of an existing cluster."),
  topic: topic.optional(),
  inputTopic: topic.optional().describe("With load.into: kafka, the topic that the pipeline reads."),
});

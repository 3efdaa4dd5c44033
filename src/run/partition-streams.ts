import { Failure } from "../failure/failure.js";
import { Cluster } from "../kafka/cluster.js";
import { explain } from "../kafka/explain.js";
import { LIMITS } from "../scenario/limits.js";
import type { Plan } from "../scenario/plan.js";
import { partitionStreams } from "../scenario/plan-load.js";

/** Into Kafka there is one stream for each partition, and only the cluster knows how many an existing topic has. */
export async function withPartitionStreams(plan: Plan): Promise<Plan> {
  const { input, kafka, workload } = plan;
  if (input.kind !== "kafka" || kafka.kind !== "existing" || workload.hosts) return plan;
  const topic = kafka.inputTopic ?? kafka.topic;
  using cluster = new Cluster(kafka.access);
  const { partitions } = await cluster.describe(topic).catch((error: unknown) => {
    throw explain(error, topic);
  });
  const streams = partitions.length;
  if (streams > LIMITS.streams) {
    throw new Failure("usage", `"${topic}" has ${streams} partitions, and at most ${LIMITS.streams} can be loaded.`);
  }
  if (workload.weights && workload.weights.length !== streams) {
    throw new Failure("usage", `load.weights needs one weight for each of the ${streams} partitions of "${topic}".`);
  }
  return { ...plan, workload: { ...workload, streams }, streams: partitionStreams(streams) };
}

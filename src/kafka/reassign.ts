import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster, PartitionLayout } from "./cluster.js";
import { BrokerError } from "./errors.js";
import { type Link, REQUEST_HEADER_BYTES, writeRequestHeader } from "./link.js";

const ELECT_LEADERS = 43;
const REQUEST_MS = 30_000;
const LOOK_MS = 100;

/**
 * Moves every replica of a topic on to the next of `nodes` brokers, numbered from 1, and the leadership with it.
 * Returns once each partition is led from its new place, with every replica in step.
 */
export async function reassign(cluster: Cluster, topic: string, nodes: number, signal: AbortSignal): Promise<void> {
  const { partitions } = await cluster.describe(topic);
  const leaderless = partitions.find(({ leader }) => !leader);
  if (leaderless) throw new Error(`partition ${leaderless.partition} has no leader`);
  const partitionAssignment = partitions.map(({ partition, leaderId, replicaIds }) => ({
    partition,
    replicas: [leaderId, ...replicaIds.filter((id) => id !== leaderId)].map((id) => (id % nodes) + 1),
  }));
  using link = await cluster.connect(partitions[0]!.leader!);
  const request = { topics: [{ topic, partitionAssignment }], timeout: REQUEST_MS };
  const answer = await link.call("alterPartitionReassignments", request, REQUEST_MS);
  const refused = [answer, ...answer.responses.flatMap((each) => each.partitions)].find(({ errorCode }) => errorCode);
  if (refused) throw new BrokerError(refused.errorCode);

  const wanted = ({ partition }: PartitionLayout): number[] => partitionAssignment[partition]!.replicas;
  for (; ; await sleep(LOOK_MS, undefined, { signal })) {
    const now = (await cluster.describe(topic)).partitions;
    const moved = now.filter(
      (each) => each.replicaIds.join() === wanted(each).join() && each.inSyncIds.length === each.replicas,
    );
    const unled = moved.filter((each) => each.leaderId !== wanted(each)[0]).map(({ partition }) => partition);
    if (unled.length > 0) await electPreferred(link, topic, unled);
    else if (moved.length === now.length) return;
  }
}

/** A leader that is still among the replicas stays until asked. The layout shows the outcome, so the answer is unread. */
function electPreferred(link: Link, topic: string, partitions: number[]): Promise<void> {
  const frame = Buffer.alloc(REQUEST_HEADER_BYTES + 14 + topic.length + 4 * partitions.length);
  writeRequestHeader(frame, ELECT_LEADERS, 0);
  let at = frame.writeInt16BE(topic.length, frame.writeInt32BE(1, REQUEST_HEADER_BYTES));
  at += frame.write(topic, at, "latin1");
  for (const value of [partitions.length, ...partitions, REQUEST_MS]) at = frame.writeInt32BE(value, at);
  return link.exchange(frame, () => {});
}

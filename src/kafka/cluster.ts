import { setTimeout as sleep } from "node:timers/promises";
import { Failure, messageOf } from "../failure/failure.js";
import { type Access, type Address, formatAddress } from "./access.js";
import { BrokerError, notAllowed, TOPIC_AUTHORIZATION_FAILED, UNKNOWN_TOPIC } from "./errors.js";
import type { Apis } from "./kafkajs.js";
import { Link } from "./link.js";
import type { Links } from "./links.js";

export interface PartitionLayout {
  partition: number;
  /** Absent while the partition has no leader. */
  leader?: Address;
  replicas: number;
  /** Nodes by their `node.id`. */
  leaderId: number;
  replicaIds: number[];
  inSyncIds: number[];
}

export interface TopicLayout {
  nodes: number;
  partitions: PartitionLayout[];
}

export interface NewTopic {
  name: string;
  partitions: number;
  replicas: number;
  config: Record<string, string>;
}

const ADMIN_TIMEOUT_MS = 60_000;
const EDGE_TIMESTAMPS = { start: -2, end: -1 } as const;

/** Metadata, offsets and topics, over whichever broker answers. It joins no group and commits nothing. */
export class Cluster implements Disposable {
  private link: Link | undefined;
  private known: Address[] = [];

  /** With `links`, connections to leaders and coordinators are kept too, for a caller that asks again and again. */
  constructor(
    private readonly access: Access,
    private readonly links?: Links,
  ) {}

  connect(address: Address): Promise<Link> {
    return new Link(address, this.access).open();
  }

  async brokers(): Promise<(Address & { nodeId: number })[]> {
    return (await this.call("metadata", { topics: [], allowAutoTopicCreation: false })).brokers;
  }

  async describe(topic: string): Promise<TopicLayout> {
    const { brokers, topicMetadata } = await this.call("metadata", { topics: [topic], allowAutoTopicCreation: false });
    const byId = new Map(brokers.map(({ nodeId, host, port }) => [nodeId, { host, port }]));
    this.known = [...byId.values()];
    const { topicErrorCode, partitionMetadata } = topicMetadata[0]!;
    if (topicErrorCode === TOPIC_AUTHORIZATION_FAILED) throw notAllowed(topic, "Describe");
    if (topicErrorCode !== 0) throw new BrokerError(topicErrorCode);
    const partitions = partitionMetadata
      .map(({ partitionId, leader, replicas, isr }) => ({
        partition: partitionId,
        leader: byId.get(leader),
        replicas: replicas.length,
        leaderId: leader,
        replicaIds: replicas,
        inSyncIds: isr,
      }))
      .sort((a, b) => a.partition - b.partition);
    return { nodes: brokers.length, partitions };
  }

  /** Each partition's first offset, or the one that a reader of committed records will see next. */
  async offsets(topic: string, edge: "start" | "end", only?: number): Promise<Map<number, number>> {
    const { partitions } = await this.describe(topic);
    const wanted = partitions.filter(({ partition }) => only === undefined || partition === only);
    const leaderless = wanted.find(({ leader }) => !leader);
    if (leaderless) throw new Error(`partition ${leaderless.partition} has no leader`);
    const offsets = new Map<number, number>();
    const askLeader = async (leader: Address): Promise<void> => {
      const led = wanted.filter((partition) => partition.leader === leader);
      const { responses } = await this.callAt(leader, "listOffsets", {
        topics: [{ topic, partitions: led.map(({ partition }) => ({ partition, timestamp: EDGE_TIMESTAMPS[edge] })) }],
      });
      for (const { partition, errorCode, offset } of responses[0]!.partitions) {
        if (errorCode === TOPIC_AUTHORIZATION_FAILED) throw notAllowed(topic, "Describe");
        if (errorCode !== 0) throw new BrokerError(errorCode);
        offsets.set(partition, Number(offset));
      }
    };
    await Promise.all([...new Set(wanted.map(({ leader }) => leader!))].map(askLeader));
    return new Map([...offsets].sort(([a], [b]) => a - b));
  }

  /** The offset that a group will read next, in each partition where it has committed one. */
  async committed(groupId: string, topic: string): Promise<Map<number, number>> {
    const found = await this.call("findCoordinator", { groupId });
    if (found.errorCode !== 0) throw new BrokerError(found.errorCode);
    const partitions = (await this.describe(topic)).partitions.map(({ partition }) => ({ partition }));
    const topics = [{ topic, partitions }];
    const { errorCode, responses } = await this.callAt(found.coordinator, "offsetFetch", { groupId, topics });
    if (errorCode !== 0) throw new BrokerError(errorCode);
    const offsets = responses.flatMap(({ partitions }) => partitions).filter(({ offset }) => Number(offset) >= 0);
    return new Map(offsets.map(({ partition, offset }) => [partition, Number(offset)]));
  }

  /** Returns once every partition's leader serves it. */
  async createTopic({ name, partitions, replicas, config }: NewTopic): Promise<void> {
    const configEntries = Object.entries(config).map(([key, value]) => ({ name: key, value }));
    const topics = [{ topic: name, numPartitions: partitions, replicationFactor: replicas, configEntries }];
    const { topicErrors } = await this.call("createTopics", { topics, timeout: ADMIN_TIMEOUT_MS }, ADMIN_TIMEOUT_MS);
    const { errorCode, errorMessage } = topicErrors[0]!;
    if (errorCode !== 0) {
      throw new Failure(
        "broken",
        `Kafka would not create "${name}": ${new BrokerError(errorCode, errorMessage).message}`,
      );
    }
    for (const deadline = performance.now() + ADMIN_TIMEOUT_MS; ; await sleep(50)) {
      try {
        if ((await this.offsets(name, "end")).size === partitions) return;
      } catch (error) {
        if (performance.now() > deadline) {
          throw new Failure("broken", `The new topic "${name}" did not come up: ${messageOf(error)}`);
        }
      }
    }
  }

  async deleteTopic(name: string): Promise<void> {
    const { topicErrors } = await this.call("deleteTopics", { topics: [name], timeout: ADMIN_TIMEOUT_MS });
    const { errorCode } = topicErrors[0]!;
    if (errorCode !== 0 && errorCode !== UNKNOWN_TOPIC) throw new BrokerError(errorCode);
  }

  [Symbol.dispose](): void {
    this.link?.[Symbol.dispose]();
    this.link = undefined;
    this.links?.[Symbol.dispose]();
  }

  private async callAt<Api extends keyof Apis>(
    address: Address,
    api: Api,
    fields: Apis[Api]["request"],
  ): Promise<Apis[Api]["response"]> {
    if (this.links) return this.links.use(address, (link) => link.call(api, fields));
    using link = await this.connect(address);
    return await link.call(api, fields);
  }

  private async call<Api extends keyof Apis>(
    api: Api,
    fields: Apis[Api]["request"],
    timeoutMs?: number,
  ): Promise<Apis[Api]["response"]> {
    // A broker closes a connection that has been idle for ten minutes, as it may be between two repeats.
    if (this.link?.hasEnded) this.link = undefined;
    if (!this.link) {
      const link = await this.connectToAny();
      if (this.link) link[Symbol.dispose]();
      else this.link = link;
    }
    const link: Link = this.link!;
    try {
      return await link.call(api, fields, timeoutMs);
    } catch (error) {
      if (this.link === link) this.link = undefined;
      throw error;
    }
  }

  /** All are tried at once, so that a broker that hangs costs no time while another is up. */
  private async connectToAny(): Promise<Link> {
    const addresses = new Map([...this.access.brokers, ...this.known].map((each) => [formatAddress(each), each]));
    const attempts = [...addresses.values()].map((address) => this.connect(address));
    const first = await Promise.any(attempts).catch(({ errors }: AggregateError) => {
      // A broker that answered says more about what is wrong than one that is down.
      const answered = errors.find((error) => error.stage !== "connecting");
      throw errors.find((error) => error instanceof Failure) ?? answered ?? errors[0];
    });
    for (const attempt of attempts) {
      attempt.then((link) => link !== first && link[Symbol.dispose]()).catch(() => {});
    }
    return first;
  }
}

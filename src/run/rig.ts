import type { Access } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import { preflight } from "../kafka/preflight.js";
import type { ConfigFile, KafkaSetup } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";
import type { ExistingKafka, OwnKafka } from "../scenario/plan-kafka.js";
import { type BrokerNode, startBroker } from "../stack/broker.js";
import type { Startup } from "../stack/jars.js";
import { createScratch } from "../stack/scratch.js";
import { boundedTopicConfig } from "./broker-disk.js";

export interface Topic extends AsyncDisposable {
  name: string;
}

/** The Kafka side of a run, which outlasts its repeats. */
export interface Rig extends AsyncDisposable {
  /** For the reader, which pays no added round trip. */
  access: Access;
  /** For whatever is measured: `{{brokers}}`, or a producer of ours. */
  pipelineAccess: Access;
  /** Empty for a cluster that we did not start. */
  nodes: BrokerNode[];
  cluster: Cluster;
  setup: KafkaSetup;
  /** Aborts if a broker of ours dies. */
  broken: AbortSignal;
  /** The measured topic for one repeat, the one that feeds its pipeline, or on a cluster of ours a spare one. */
  takeTopic(role: "topic" | "inputTopic" | "spare"): Promise<Topic>;
  logs(): ConfigFile[];
}

export function numberedTopic(number: number): string {
  return `tailmark-${number}`;
}

export function startRig({ kafka, probes }: Plan, startup: Startup): Promise<Rig> {
  return kafka.kind === "own" ? startOwn(kafka, probes, startup) : joinExisting(kafka);
}

async function startOwn(kafka: OwnKafka, probes: Plan["probes"], startup: Startup): Promise<Rig> {
  await using starting = new AsyncDisposableStack();
  const scratch = starting.use(createScratch());
  const { access, pipelineAccess, runtime, nodes, broken } = starting.use(
    await startBroker(kafka, scratch.dir, startup, probes),
  );
  for (const { service } of nodes) starting.use(service.log.keepBounded());
  const cluster = starting.use(new Cluster(access));
  const { partitions, replicas, roundTripMs, config } = kafka;
  const owned = starting.move();
  const created = new Set<string>();
  return {
    access,
    pipelineAccess,
    nodes,
    cluster,
    setup: { started: true, ...runtime, nodes: nodes.length, partitions, replicas, roundTripMs, config },
    broken,
    async takeTopic(role) {
      // A topic that the scenario names serves every repeat, since deleting one takes a while to finish.
      const given = role === "spare" ? undefined : kafka[role];
      const name = given ?? numberedTopic(created.size + 1);
      if (!created.has(name)) {
        await cluster.createTopic({ name, partitions, replicas, config: boundedTopicConfig(partitions) });
        created.add(name);
      }
      const remove = (): Promise<void> => cluster.deleteTopic(name).catch(() => {});
      return { name, [Symbol.asyncDispose]: async () => (given ? undefined : remove()) };
    },
    logs: () =>
      nodes.map(({ id, service }) => ({
        name: nodes.length > 1 ? `logs/kafka-${id}.log` : "logs/kafka.log",
        text: service.log.excerpt(),
      })),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

async function joinExisting(kafka: ExistingKafka): Promise<Rig> {
  const { access, topic, inputTopic } = kafka;
  const { nodes, partitions } = await preflight(access, topic, "read");
  if (inputTopic) await preflight(access, inputTopic, "reach");
  const cluster = new Cluster(access);
  return {
    access,
    pipelineAccess: access,
    nodes: [],
    cluster,
    setup: { started: false, nodes, partitions: partitions.length, replicas: partitions[0]!.replicas, config: {} },
    broken: new AbortController().signal,
    takeTopic: async (role) => ({
      name: role === "inputTopic" ? inputTopic! : topic,
      [Symbol.asyncDispose]: async () => {},
    }),
    logs: () => [],
    [Symbol.asyncDispose]: async () => cluster[Symbol.dispose](),
  };
}

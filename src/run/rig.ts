import { Failure } from "../failure/failure.js";
import { Cluster } from "../kafka/cluster.js";
import { explain } from "../kafka/explain.js";
import type { Access } from "../kafka/link.js";
import type { ConfigFile, KafkaSetup } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";
import type { ExistingKafka, OwnKafka } from "../scenario/plan-kafka.js";
import { startBroker } from "../stack/broker.js";
import type { Startup } from "../stack/jars.js";
import { Owned } from "../stack/owned.js";
import { createScratch } from "../stack/scratch.js";
import { boundedTopicConfig } from "./disk.js";

export interface Topic extends AsyncDisposable {
  name: string;
}

/** The Kafka side of a run, which outlasts its repeats. */
export interface Rig extends AsyncDisposable {
  access: Access;
  cluster: Cluster;
  setup: KafkaSetup;
  /** Aborts if a broker of ours dies. */
  broken: AbortSignal;
  /** The measured topic for one repeat, or the one that feeds its pipeline. */
  takeTopic(role: "topic" | "inputTopic"): Promise<Topic>;
  logs(): ConfigFile[];
}

export function startRig({ kafka }: Plan, startup: Startup): Promise<Rig> {
  return kafka.kind === "own" ? startOwn(kafka, startup) : joinExisting(kafka);
}

async function startOwn(kafka: OwnKafka, startup: Startup): Promise<Rig> {
  await using starting = new Owned();
  const scratch = starting.use(createScratch());
  const { access, java, service } = starting.use(await startBroker(kafka, scratch.dir, startup));
  const cluster = starting.use(new Cluster(access));
  const broken = new AbortController();
  service.onCrash(({ description }) => {
    const remedy = "Check that the disk is not full, and run again.";
    broken.abort(new Failure("broken", `The Kafka broker ${description}.${service.log.quote()}\n${remedy}`));
  });
  const { version, partitions, config } = kafka;
  const owned = starting.move();
  const created = new Set<string>();
  return {
    access,
    cluster,
    setup: { started: true, version, java, nodes: 1, partitions, replicas: 1, config },
    broken: broken.signal,
    async takeTopic(role) {
      // A topic that the scenario names serves every repeat, since deleting one takes a while to finish.
      const name = kafka[role] ?? `tailmark-${created.size + 1}`;
      if (!created.has(name)) {
        await cluster.createTopic({ name, partitions, replicas: 1, config: boundedTopicConfig(partitions) });
        created.add(name);
      }
      const remove = (): Promise<void> => cluster.deleteTopic(name).catch(() => {});
      return { name, [Symbol.asyncDispose]: async () => (kafka[role] ? undefined : remove()) };
    },
    logs: () => [{ name: "logs/kafka.log", text: service.log.excerpt() }],
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

async function joinExisting(kafka: ExistingKafka): Promise<Rig> {
  const { access, topic } = kafka;
  const cluster = new Cluster(access);
  const { nodes, partitions } = await cluster.describe(topic).catch((error: unknown) => {
    cluster[Symbol.dispose]();
    throw explain(error, topic);
  });
  return {
    access,
    cluster,
    setup: { started: false, nodes, partitions: partitions.length, replicas: partitions[0]!.replicas, config: {} },
    broken: new AbortController().signal,
    takeTopic: async (role) => ({ name: kafka[role]!, [Symbol.asyncDispose]: async () => {} }),
    logs: () => [],
    [Symbol.asyncDispose]: async () => cluster[Symbol.dispose](),
  };
}

import { randomBytes } from "node:crypto";
import getPort from "get-port";
import { parseAddress } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import { type ProcessSpec, placeholdersOf } from "../scenario/plan-pipeline.js";
import { PORT_NAME, TOPIC_NAME } from "../scenario/templates.js";
import type { SharedValues } from "../stack/pipeline-process.js";

/** So that a soak does not fill the disk. */
const BOUNDED = { "retention.bytes": String(2 ** 30), "segment.bytes": String(2 ** 27), "retention.ms": "-1" };

export interface Links extends AsyncDisposable {
  values: Record<string, string>;
}

/** The consumer group, ports and topics that join one repeat's processes. Only a broker of ours is asked for topics. */
export async function openLinks(specs: readonly ProcessSpec[], { brokers, topic }: SharedValues): Promise<Links> {
  await using opening = new AsyncDisposableStack();
  const group = `tailmark-${randomBytes(6).toString("hex")}`;
  const values: Record<string, string> = { group };
  const names = new Set(specs.flatMap((spec) => [...placeholdersOf(spec)].filter((name) => !spec.spareTopics?.[name])));
  for (const name of names) {
    if (PORT_NAME.test(name)) values[name] = String(await getPort({ host: "127.0.0.1" }));
    if (!TOPIC_NAME.test(name)) continue;
    const cluster = opening.use(new Cluster({ brokers: brokers.split(",").map((broker) => parseAddress(broker)!) }));
    const { partitions } = await cluster.describe(topic);
    const hop = `${group}-${name}`;
    await cluster.createTopic({
      name: hop,
      partitions: partitions.length,
      replicas: partitions[0]!.replicas,
      config: BOUNDED,
    });
    opening.defer(() => cluster.deleteTopic(hop).catch(() => {}));
    values[name] = hop;
  }
  const owned = opening.move();
  return { values, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

import type { Adoption, Bench } from "./adoption.js";
import { type Component, words } from "./agent.js";
import { ROLES } from "./client-keys.js";
import { SECURITY_PROPERTY } from "./client-security.js";
import { mayCarryHeader } from "./events.js";
import { brokersOf, topicsOf } from "./kafka-ends.js";
import { typeOf } from "./types.js";

const MEASURED = "{{topic}}";
const INPUT = "{{inputTopic}}";
const OUR_TOPIC = /^\{\{(topic|inputTopic|topic-[\w-]+)\}\}$/;
const OUR_GROUP = /\{\{(group|topic|inputTopic)\}\}/;

const CLIENT = String.raw`^kafka\.(producer|consumer)\.`;
/** A shared transactional id would fence the production producer. */
const REMOVED = new RegExp(
  String.raw`^zookeeperConnect$|${CLIENT}(${SECURITY_PROPERTY.source}|(transactional\.id|bootstrap\.servers)$)`,
);
const REACHES_OUT = new RegExp(String.raw`${CLIENT}(interceptor\.classes|metric\.reporters|.*\.(url|servers))$`);

/** A Kafka source, channel or sink, as its config had it. */
interface Client {
  adoption: Adoption;
  tier: number;
  component: Component;
  brokers?: string;
  topics: string[];
  reads: boolean;
  writes: boolean;
}

function clientsOf(adoption: Adoption, tier: number): Client[] {
  return (["sources", "channels", "sinks"] as const).flatMap((kind) =>
    adoption.all(kind, "kafka").map((component): Client => {
      const { name } = component;
      const known = { adoption, tier, component, brokers: brokersOf(component), topics: topicsOf(component) };
      if (kind !== "channels") return { ...known, reads: kind === "sources", writes: kind === "sinks" };
      return {
        ...known,
        reads: adoption.all("sinks").some((sink) => sink.get("channel") === name),
        writes: adoption.all("sources").some((source) => words(source.get("channels")).includes(name)),
      };
    }),
  );
}

/** One agent that reads a topic and writes its namesake on another cluster is a mirror, and no loop. */
function feeds(writer: Client, reader: Client, topic: string): boolean {
  if (!writer.writes || !reader.reads || !writer.topics.includes(topic) || !reader.topics.includes(topic)) return false;
  return writer.tier < reader.tier || (writer.tier === reader.tier && writer.brokers === reader.brokers);
}

/**
 * A topic that the pipeline only reads becomes the input, and one that it only writes becomes the measured topic.
 * One that it both writes and reads is a hop, and needs a topic of its own, or half the pipeline would be measured.
 */
export function adoptKafka(adoptions: Adoption[], bench: Bench): void {
  const clients = adoptions.flatMap(clientsOf);
  for (const client of clients) {
    const { adoption, component } = client;
    const isHop = (topic: string): boolean =>
      clients.some((other) => feeds(client, other, topic) || feeds(other, client, topic));
    const hops = client.topics.filter(isHop).map(hopTopic);
    const topics = hops.length > 0 ? hops : endTopics(client, bench);
    if (component.kind === "sources") {
      component.remove(/^kafka\.topics\.regex$/);
      if (topics.join() !== client.topics.join() || !component.get("kafka.topics", "topic")) {
        component.set("kafka.topics", topics.join(","), "topic");
      }
    } else {
      component.set("kafka.topic", topics[0]!, "topic");
    }
    component.set("kafka.bootstrap.servers", "{{brokers}}", ...(component.kind === "sources" ? [] : ["brokerList"]));
    component.remove(REMOVED);
    const [reaching] = component.keys(REACHES_OUT);
    if (reaching) adoption.refuse(component, `sets ${reaching}, which can reach servers other than the brokers.`);
    for (const role of ROLES[component.kind]!) {
      adoption.clients.push(`${component.agent.name}.${component.id}.kafka.${role}.`);
    }
    if (client.reads) adoptConsumer(client, topics, bench);
    if (component.kind === "sinks") stopOverrides(client);
  }
  for (const adoption of adoptions) refuseCopies(adoption, clients);
}

function hopTopic(topic: string): string {
  return /^\{\{topic-/.test(topic) ? topic : `{{topic-${topic.replace(/[{}]/g, "").replace(/[^\w-]/g, "_")}}}`;
}

function endTopics({ adoption, component, topics, reads }: Client, bench: Bench): string[] {
  if (topics.every((topic) => OUR_TOPIC.test(topic) && !(reads && topic === MEASURED))) return topics;
  if (!reads) return [MEASURED];
  if (bench.input === "kafka") return [INPUT];
  adoption.refuse(
    component,
    `reads the topic "${topics.join()}", but the load goes to files. Set load.into: kafka.`,
    "kafka",
  );
  return topics;
}

function adoptConsumer({ component, brokers }: Client, topics: string[], bench: Bench): void {
  const readsInput = topics.includes(INPUT);
  const isPrivate = bench.ownsKafka && brokers === "{{brokers}}";
  if (!isPrivate && !OUR_GROUP.test(component.get("kafka.consumer.group.id", "groupId") ?? "")) {
    // The readers of one topic share a group, so that they divide its partitions and no line is shipped twice.
    const hop = topics[0]!.replace(/^\{\{topic-|[^\w.-]/g, "");
    component.set("kafka.consumer.group.id", readsInput ? "{{group}}" : `{{group}}-${hop}`, "groupId");
  }
  const isChannel = component.kind === "channels";
  // A new group that began at the start of an existing topic would copy all that others have put there.
  if (!bench.ownsKafka && (isChannel || component.get("kafka.consumer.auto.offset.reset"))) {
    component.set("kafka.consumer.auto.offset.reset", "latest");
  }
  // The load is bare lines, with no Avro around them.
  const avroKey = isChannel ? "parseAsFlumeEvent" : "useFlumeEventFormat";
  if (readsInput && (component.get(avroKey) ?? String(isChannel)).toLowerCase() !== "false") {
    component.set(avroKey, "false");
  }
}

/** An event's header wins over the sink's topic, and would send it to production's or back to the input. */
function stopOverrides({ adoption, component }: Client): void {
  if (component.get("allowTopicOverride")?.toLowerCase() === "false") return;
  if (component.get("topicHeader") || mayCarryHeader(adoption, "topic")) component.set("allowTopicOverride", "false");
}

/** Copies that went to several topics would all land in one, where only the fastest would count. */
function refuseCopies(adoption: Adoption, clients: Client[]): void {
  const ends = clients.filter(
    (client) => client.adoption === adoption && client.component.get("kafka.topic", "topic") === MEASURED,
  );
  const channelOf = ({ component }: Client): string => component.get("channel") ?? component.name;
  for (const source of adoption.all("sources")) {
    if (typeOf("selectors", source.get("selector.type") ?? "replicating") !== "replicating") continue;
    const [first, ...others] = ends.filter((end) => words(source.get("channels")).includes(channelOf(end)));
    for (const other of others.filter((each) => channelOf(each) !== channelOf(first!))) {
      if (other.topics[0] === MEASURED && first!.topics[0] === MEASURED) continue;
      adoption.refuse(
        other.component,
        `gets a copy of each line that ${first!.component.id} gets, and only the faster would be timed.`,
      );
    }
  }
}

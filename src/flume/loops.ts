import type { Finding } from "../record/run-record.js";
import type { Agent, Component } from "./agent.js";
import { stepsOf } from "./events.js";
import { shareCluster, topicsOf } from "./kafka-ends.js";

const isOff = (component: Component, key: string): boolean => component.get(key)?.toLowerCase() === "false";
const headerOf = (component: Component): string => component.get("topicHeader") ?? "topic";

/** Kafka sources whose events go back to the topic that they came from. */
export function topicLoops({ components }: Agent): Finding[] {
  const clients = components.filter(({ type }) => type === "kafka");
  return clients
    .filter(({ kind }) => kind === "sources")
    .flatMap((source) =>
      source.channels.flatMap((channel) => {
        const sinks = clients.filter((each) => each.kind === "sinks" && each.channels.includes(channel));
        return [
          ...(channel.type === "kafka" ? byName(source, channel) : []),
          ...sinks.flatMap((sink) => {
            const header = topicHeaderAt(sink, channel, source);
            return header === "source's" ? byHeader(source, sink) : header === "none" ? byName(source, sink) : [];
          }),
        ];
      }),
    );
}

/** Whose topic header the sink obeys. */
function topicHeaderAt(sink: Component, channel: Component, source: Component): "none" | "source's" | "unknown" {
  if (isOff(sink, "allowTopicOverride") || (channel.type === "kafka" && isOff(channel, "parseAsFlumeEvent")))
    return "none";
  const header = headerOf(sink);
  const mayChangeIt = stepsOf(source).some(({ kind, type, prefix }) => {
    if (kind === "selectors") return false;
    // A static interceptor leaves a header that is already there, unless it is told not to.
    const isHarmless =
      type === "static" && !isOff(source, `${prefix}preserveExisting`) && !isOff(source, "setTopicHeader");
    const namesIt = source.keys().some(
      (key) =>
        key.startsWith(prefix) &&
        source
          .get(key)!
          .split(/\s*,\s*/)
          .includes(header),
    );
    return !type || source.get(`${prefix}matching`) || (namesIt && !isHarmless);
  });
  const switches = [sink.get("allowTopicOverride"), source.get("setTopicHeader")];
  if (mayChangeIt || !channel.type || switches.some((value) => value?.includes("{"))) return "unknown";
  return !isOff(source, "setTopicHeader") && headerOf(source) === header ? "source's" : "none";
}

function reads(source: Component, topic: string): boolean {
  const pattern = source.get("kafka.topics.regex");
  try {
    return pattern ? new RegExp(`^(?:${pattern})$`).test(topic) : topicsOf(source).includes(topic);
  } catch {
    // Java's patterns have forms that JavaScript's lack.
    return false;
  }
}

function topicKey(client: Component): string {
  const keys = client.kind === "sources" ? ["kafka.topics.regex", "kafka.topics", "topic"] : ["kafka.topic", "topic"];
  return client.fullKey(keys.find((key) => client.get(key)) ?? "kafka.topic");
}

function byName(source: Component, writer: Component): Finding[] {
  const topic = topicsOf(writer)[0]!;
  if (!shareCluster(source, writer) || !reads(source, topic)) return [];
  return [
    {
      id: "flume-topic-loop",
      summary: `${writer.id} loops every event back into the topic that ${source.id} reads.`,
      evidence: `${topicKey(writer)} is "${topic}", which ${topicKey(source)} takes in, on the same brokers.`,
      remedy: `Set ${topicKey(writer)} to a topic that the source does not read.`,
    },
  ];
}

function byHeader(source: Component, sink: Component): Finding[] {
  const isLoop = shareCluster(source, sink);
  // Between clusters, keeping each topic's name is a mirror. It is a mistake only where one topic was to be renamed.
  const isRenaming =
    sink.get("kafka.topic", "topic") &&
    !source.get("kafka.topics.regex") &&
    topicsOf(source).length === 1 &&
    !reads(source, topicsOf(sink)[0]!);
  if (!isLoop && !isRenaming) return [];
  return [
    {
      id: "flume-topic-loop",
      summary: isLoop
        ? `${sink.id} loops every event back into the topic that ${source.id} reads.`
        : `${sink.id} writes to the topic named by ${source.id} and not to its own, which loops if both use one cluster.`,
      evidence: `The source puts the topic from ${topicKey(source)} in the header "${headerOf(sink)}", and the sink obeys that before ${topicKey(sink)}.`,
      remedy: `Set ${sink.fullKey("allowTopicOverride")} = false.`,
    },
    ...byName(source, sink),
  ];
}

import type { Component } from "./agent.js";

export function brokersOf(client: Component): string | undefined {
  return client.get("kafka.bootstrap.servers", "brokerList");
}

/** Those of a Kafka source, channel or sink. A source's regular expression counts as one. */
export function topicsOf(client: Component): string[] {
  if (client.kind === "sources")
    return (client.get("kafka.topics.regex", "kafka.topics", "topic") ?? "").split(/\s*,\s*/);
  return [client.get("kafka.topic", "topic") ?? (client.kind === "sinks" ? "default-flume-topic" : "flume-channel")];
}

/** One broker in common is proof. Two lists with none may still be one cluster. */
export function shareCluster(one: Component, other: Component): boolean {
  const [ours, theirs] = [one, other].map(
    (each) =>
      brokersOf(each)
        ?.toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean) ?? [],
  );
  return ours!.some((broker) => theirs!.includes(broker));
}

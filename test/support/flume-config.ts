export const KAFKA_SINK = "org.apache.flume.sink.kafka.KafkaSink";
export const KAFKA_SOURCE = "org.apache.flume.source.kafka.KafkaSource";
export const KAFKA_CHANNEL = "org.apache.flume.channel.kafka.KafkaChannel";

/** An agent's properties, from each kind's components by name. By default all are joined to the channel `c`. */
export function flumeConfig(kinds, agent = "a") {
  const joins = { sources: { channels: "c" }, sinks: { channel: "c" } };
  const lines = Object.entries(kinds).flatMap(([kind, components]) => [
    `${agent}.${kind} = ${Object.keys(components).join(" ")}`,
    ...Object.entries(components).flatMap(([name, settings]) =>
      Object.entries({ ...joins[kind], ...settings }).map(
        ([key, value]) => `${agent}.${kind}.${name}.${key} = ${value}`,
      ),
    ),
  ]);
  return `${lines.join("\n")}\n`;
}

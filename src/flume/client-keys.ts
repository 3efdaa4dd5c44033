import { words } from "./agent.js";

export type Role = "producer" | "consumer";

/** Stands for any client newer than the one that Flume ships. */
const LATER = "2.8";

/** The settings of Kafka's Java clients up to 4.4, by the oldest client here that reads them. Security is left out. */
const SETTINGS: Record<string, Record<Role | "both", string>> = {
  "2.0": {
    both: `bootstrap.servers client.id connections.max.idle.ms interceptor.classes metadata.max.age.ms metric.reporters
      metrics.num.samples metrics.recording.level metrics.sample.window.ms receive.buffer.bytes reconnect.backoff.max.ms
      reconnect.backoff.ms request.timeout.ms retry.backoff.ms send.buffer.bytes`,
    producer: `acks batch.size buffer.memory compression.type enable.idempotence key.serializer linger.ms max.block.ms
      max.in.flight.requests.per.connection max.request.size partitioner.class retries transaction.timeout.ms
      transactional.id value.serializer`,
    consumer: `auto.commit.interval.ms auto.offset.reset check.crcs default.api.timeout.ms enable.auto.commit
      exclude.internal.topics fetch.max.bytes fetch.max.wait.ms fetch.min.bytes group.id heartbeat.interval.ms
      internal.leave.group.on.close isolation.level key.deserializer max.partition.fetch.bytes max.poll.interval.ms
      max.poll.records partition.assignment.strategy session.timeout.ms value.deserializer`,
  },
  "2.7": {
    both: "client.dns.lookup socket.connection.setup.timeout.max.ms socket.connection.setup.timeout.ms",
    producer: "delivery.timeout.ms internal.auto.downgrade.txn.commit metadata.max.idle.ms",
    consumer:
      "allow.auto.create.topics client.rack group.instance.id internal.throw.on.fetch.stable.offset.unsupported",
  },
  [LATER]: {
    both: `auto.include.jmx.reporter bootstrap.resolve.timeout.ms enable.metrics.push metadata.cluster.check.enable
      metadata.recovery.rebootstrap.trigger.ms metadata.recovery.strategy retry.backoff.max.ms`,
    producer: `buffer.memory.allocation.strategy client.rack compression.gzip.level compression.lz4.level
      compression.zstd.level partitioner.adaptive.partitioning.enable partitioner.availability.timeout.ms
      partitioner.ignore.keys partitioner.rack.aware transaction.two.phase.commit.enable`,
    consumer: "group.protocol group.remote.assignor",
  },
};

/** A client hands all its settings to these, and they may read any. */
export const CLIENT_PLUGIN = /(\.class(es)?|serializer|\.reporters|\.providers|\.assignment\.strategy)$/;

/** Read by the parts of any client, and so in no list. */
export const OPEN_SETTINGS: string[] = words(
  "security.* ssl.* sasl.* config.providers config.providers.* metrics.jmx.* metrics.context.* serializer.encoding " +
    "deserializer.encoding key.serializer.* key.deserializer.*",
);

export const ROLES: Record<string, Role[]> = {
  sources: ["consumer"],
  channels: ["producer", "consumer"],
  sinks: ["producer"],
};

export function settingsOf(role: Role): { name: string; since: string }[] {
  return Object.entries(SETTINGS).flatMap(([since, lists]) =>
    words(`${lists.both} ${lists[role]}`).map((name) => ({ name, since })),
  );
}

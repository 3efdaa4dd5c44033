import { type Address, formatAddress } from "../kafka/access.js";

/** Brokers talk to each other on it, and so does the reader. */
export const DIRECT = "PLAINTEXT";
/** Advertised at the delay proxy, so that a client which starts there is sent nowhere else. */
export const DELAYED = "DELAYED";
const CONTROLLER = "CONTROLLER";

export interface Listener {
  bind: Address;
  /** Where others reach it. */
  advertised: Address;
}

/** Where a node listens and keeps its data, as the node itself sees it. */
export interface NodePlace {
  id: number;
  dataDir: string;
  /** By name. `DIRECT` is always among them. */
  listeners: Record<string, Listener>;
  /** Absent for a node that is only a broker. */
  controller?: Listener;
}

/** A quorum of two survives no more than a quorum of one. */
export function controllersAmong(nodes: number): number {
  return nodes < 3 ? 1 : 3;
}

/** One node's server.properties, however it is then run. The scenario's `config` has the last word. */
export function nodeSettings(
  node: NodePlace,
  all: readonly NodePlace[],
  { replicas, config }: { replicas: number; config: Record<string, string> },
): Record<string, string> {
  const list = (listeners: Record<string, Listener>, side: keyof Listener): string =>
    Object.entries(listeners)
      .map(([name, listener]) => `${name}://${formatAddress(listener[side])}`)
      .join();
  const voters = all.flatMap(({ id, controller }) =>
    controller ? `${id}@${formatAddress(controller.advertised)}` : [],
  );
  return {
    "process.roles": node.controller ? "broker,controller" : "broker",
    "node.id": String(node.id),
    "controller.quorum.voters": voters.join(),
    "controller.listener.names": CONTROLLER,
    "inter.broker.listener.name": DIRECT,
    listeners: list({ ...node.listeners, ...(node.controller && { [CONTROLLER]: node.controller }) }, "bind"),
    "advertised.listeners": list(node.listeners, "advertised"),
    "listener.security.protocol.map": [...Object.keys(node.listeners), CONTROLLER]
      .map((name) => `${name}:PLAINTEXT`)
      .join(),
    "log.dirs": node.dataDir,
    // A pipeline that writes to the wrong topic then says so in its log.
    "auto.create.topics.enable": "false",
    "default.replication.factor": String(replicas),
    "offsets.topic.replication.factor": String(replicas),
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.replication.factor": String(replicas),
    "transaction.state.log.min.isr": "1",
    "transaction.state.log.num.partitions": "1",
    "group.initial.rebalance.delay.ms": "0",
    // Space is given back promptly, so that the topic's size limit bounds the disk.
    "log.retention.check.interval.ms": "2000",
    "log.initial.task.delay.ms": "2000",
    "log.segment.delete.delay.ms": "1000",
    // The default takes 128 MB of the heap, to compact nothing but two small internal topics.
    "log.cleaner.dedupe.buffer.size": String(8 * 2 ** 20),
    // The append time splits producing from delivery. The producer's own stamp stays in each record.
    "log.message.timestamp.type": "LogAppendTime",
    ...config,
  };
}

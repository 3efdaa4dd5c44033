import type { Finding } from "../record/run-record.js";
import type { Agent, Component } from "./agent.js";

/** A number's keys, the first of which wins, and its default. */
type Setting = [keys: string[], fallback: number];

/** Flume holds these against the channel's transaction when it starts. */
const BATCHES: Record<string, Setting> = {
  "sources.taildir": [["batchSize"], 100],
  "sources.spooldir": [["batchSize"], 100],
  "sources.exec": [["batchSize"], 20],
  "sources.kafka": [["batchSize"], 1000],
  "sources.multiport_syslogtcp": [["batchSize"], 100],
  "sources.jms": [["batchSize"], 100],
  "sources.seq": [["batchSize"], 1],
  "sources.stress": [["batchSize"], 1],
  "sinks.kafka": [["flumeBatchSize", "batchSize"], 100],
  "sinks.avro": [["batch-size"], 100],
  "sinks.thrift": [["batch-size"], 100],
  "sinks.hdfs": [["hdfs.batchSize"], 100],
  "sinks.hive": [["batchSize"], 15_000],
  "sinks.hbase": [["batchSize"], 100],
  "sinks.hbase2": [["batchSize"], 100],
  "sinks.asynchbase": [["batchSize"], 100],
  "sinks.file_roll": [["sink.batchSize"], 100],
  "sinks.null": [["batchSize"], 100],
};

const TRANSACTIONS: Record<string, Setting> = {
  "channels.memory": [["transactionCapacity"], 100],
  "channels.file": [["transactionCapacity"], 10_000],
  "channels.spillablememory": [["transactionCapacity"], 10_000],
};

const CAPACITIES: Record<string, Setting> = {
  "channels.memory": [["capacity"], 100],
  "channels.file": [["capacity"], 1_000_000],
};

interface Size {
  component: Component;
  fullKey: string;
  value: number;
  isDefault: boolean;
}

/** Absent unless it is a plain number: a reference to a variable may stand for any. */
function sizeOf(component: Component, settings: Record<string, Setting>): Size | undefined {
  const [keys, fallback] = settings[`${component.kind}.${component.type}`] ?? [];
  if (!keys) return undefined;
  const key = keys.find((each) => component.get(each));
  const text = key ? component.get(key)! : String(fallback);
  if (!/^[1-9]\d*$/.test(text)) return undefined;
  return { component, fullKey: component.fullKey(key ?? keys[0]!), value: Number(text), isDefault: !key };
}

/** A batch must fit in a transaction, and a transaction in its channel. */
export function oversizedBatches({ components }: Agent): Finding[] {
  return components.flatMap((component) =>
    component.kind === "channels"
      ? misfit("transaction", sizeOf(component, TRANSACTIONS), sizeOf(component, CAPACITIES))
      : component.channels.flatMap((channel) =>
          misfit("batch", sizeOf(component, BATCHES), sizeOf(channel, TRANSACTIONS), sizeOf(channel, CAPACITIES)),
        ),
  );
}

function misfit(what: "batch" | "transaction", inner?: Size, outer?: Size, outermost?: Size): Finding[] {
  if (!inner || !outer || inner.value <= outer.value) return [];
  const quote = ({ fullKey, value, isDefault }: Size): string =>
    `${fullKey} is ${value}${isDefault ? " by default" : ""}`;
  const raised = [outer, ...(outermost && outermost.value < inner.value ? [outermost] : [])];
  const room = what === "batch" ? "its channel's transaction capacity" : "its capacity";
  return [
    {
      id: `flume-${what}-too-large`,
      summary: `Flume drops ${inner.component.id} when it starts: its ${what} is larger than ${room}.`,
      evidence: `${quote(inner)}, and ${quote(outer)}.`,
      remedy: `Raise ${raised.map(({ fullKey }) => fullKey).join(" and ")} to at least ${inner.value}, or set ${inner.fullKey} = ${outer.value}.`,
    },
  ];
}

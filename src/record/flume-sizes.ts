/** A number's keys, the first of which wins, and its default. */
export type Sizes = Record<string, [keys: string[], fallback: number]>;

/** Flume holds these against the channel's transaction when it starts. */
export const BATCHES: Sizes = {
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

export const TRANSACTIONS: Sizes = {
  "channels.memory": [["transactionCapacity"], 100],
  "channels.file": [["transactionCapacity"], 10_000],
  "channels.spillablememory": [["transactionCapacity"], 10_000],
};

export const CAPACITIES: Sizes = {
  "channels.memory": [["capacity"], 100],
  "channels.file": [["capacity"], 1_000_000],
};

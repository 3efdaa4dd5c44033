const TLS_LISTS = "exclude-protocols include-protocols exclude-cipher-suites include-cipher-suites";
const TLS_SERVER = `ssl keystore keystore-password keystore-type ${TLS_LISTS}`;
const BACKOFF = "backoffSleepIncrement maxBackoffSleep";
const SYSLOG = "host keepFields clientIPHeader clientHostnameHeader";
const RPC_SINK = `hostname port batch-size connect-timeout request-timeout reset-connection-interval client.type hosts hosts.*
  host-selector backoff maxBackoff max-attempts ssl trust-all-certs truststore truststore-password truststore-type
  ${TLS_LISTS}`;
const BYTE_CAPACITY = "byteCapacity byteCapacityBufferPercentage";
const FILE_CHANNEL = `transactionCapacity checkpointDir backupCheckpointDir dataDirs useDualCheckpoints
  compressBackupCheckpoint checkpointInterval checkpointOnClose maxFileSize minimumRequiredSpace use-log-replay-v1
  use-fast-replay fsyncPerTransaction fsyncInterval encryption.*`;
const HDFS =
  `path filePrefix fileSuffix inUsePrefix inUseSuffix emptyInUseSuffix timeZone rollInterval rollSize rollCount
  batchSize idleTimeout codeC fileType writeFormat maxOpenFiles minBlockReplicas callTimeout threadsPoolSize
  rollTimerPoolSize kerberosPrincipal kerberosKeytab proxyUser closeTries retryInterval round roundUnit roundValue
  useLocalTimeStamp useRawLocalFileSystem`.replace(/\S+/g, "hdfs.$&");

/**
 * Every key that each type reads in Flume 1.9 to 1.11, from its source: the user guide has some that do nothing.
 * `a.*` stands for any key under `a`. The keys of a type that is absent here are never judged.
 */
export const KEYS: Record<string, string> = {
  "sources.taildir": `filegroups filegroups.* headers.* positionFile batchSize maxBatchCount skipToEnd byteOffsetHeader
    idleTimeout writePosInterval cachePatternMatching fileHeader fileHeaderKey ${BACKOFF}`,
  "sources.spooldir": `spoolDir fileSuffix deletePolicy fileHeader fileHeaderKey basenameHeader basenameHeaderKey batchSize
    inputCharset decodeErrorPolicy includePattern ignorePattern trackerDir trackingPolicy deserializer deserializer.*
    consumeOrder pollDelay recursiveDirectorySearch bufferMaxLineLength maxBackoff`,
  "sources.exec": "command shell restart restartThrottle logStdErr batchSize batchTimeout charset",
  "sources.kafka": `kafka.bootstrap.servers kafka.topics kafka.topics.regex batchSize batchDurationMillis useFlumeEventFormat
    setTopicHeader topicHeader header.* zookeeperConnect migrateZookeeperOffsets topic groupId ${BACKOFF}`,
  "sources.avro": `bind port threads compression-type ipFilter ipFilterRules ${TLS_SERVER}`,
  "sources.thrift": `bind port threads protocol kerberos agent-principal agent-keytab ${TLS_SERVER}`,
  "sources.netcat": "bind port max-line-length ack-every-event encoding",
  "sources.netcatudp": "bind port remoteAddress",
  "sources.syslogtcp": `port eventSize format.* ${SYSLOG} ${TLS_SERVER}`,
  "sources.syslogudp": `port format.* ${SYSLOG}`,
  "sources.multiport_syslogtcp": `ports eventSize numProcessors batchSize portHeader readBufferBytes charset.default
    charset.port.* ${SYSLOG} ${TLS_SERVER}`,
  "sources.seq": `batchSize totalEvents ${BACKOFF}`,
  "sources.stress": `size batchSize maxTotalEvents maxSuccessfulEvents maxEventsPerSecond ${BACKOFF}`,

  "channels.memory": `capacity transactionCapacity keep-alive ${BYTE_CAPACITY}`,
  "channels.file": `capacity keep-alive ${FILE_CHANNEL}`,
  "channels.spillablememory": `memoryCapacity overflowCapacity overflowTimeout overflowDeactivationThreshold avgEventSize
    ${BYTE_CAPACITY} ${FILE_CHANNEL}`,
  "channels.kafka": `kafka.bootstrap.servers kafka.topic kafka.pollTimeout parseAsFlumeEvent defaultPartitionId
    partitionIdHeader zookeeperConnect migrateZookeeperOffsets topic brokerList groupId readSmallestOffset`,

  "sinks.kafka": `kafka.bootstrap.servers kafka.topic flumeBatchSize useFlumeEventFormat defaultPartitionId partitionIdHeader
    allowTopicOverride topicHeader timestampHeader header.* topic brokerList batchSize requiredAcks`,
  "sinks.avro": `${RPC_SINK} compression-type compression-level maxIoWorkers`,
  "sinks.thrift": `${RPC_SINK} protocol maxConnections kerberos client-principal client-keytab server-principal`,
  "sinks.hdfs": `${HDFS} serializer serializer.* writeFormat.*`,
  "sinks.file_roll": `sink.directory sink.rollInterval sink.batchSize sink.serializer sink.serializer.* sink.pathManager
    sink.pathManager.*`,
  "sinks.http": `endpoint connectTimeout requestTimeout acceptHeader contentTypeHeader defaultBackoff defaultRollback
    defaultIncrementMetrics backoff.* rollback.* incrementMetrics.*`,
  "sinks.logger": "maxBytesToLog",
  "sinks.null": "batchSize logEveryNEvents",

  "interceptors.timestamp": "headerName preserveExisting",
  "interceptors.host": "hostHeader useIP preserveExisting",
  "interceptors.static": "key value preserveExisting",
  "interceptors.uuid": "headerName prefix preserveExisting",
  "interceptors.regex_filter": "regex excludeEvents",
  "interceptors.regex_extractor": "regex serializers serializers.*",
  "interceptors.remove_header": "withName fromList fromListSeparator matching",
  "interceptors.search_replace": "searchPattern replaceString charset",

  "selectors.replicating": "optional",
  "selectors.multiplexing": "header default mapping.* optional.*",
  "selectors.load_balancing": "policy",

  "processors.default": "",
  "processors.failover": "maxpenalty priority.*",
  "processors.load_balance": "backoff selector selector.*",
};

/** What every component of a kind reads. */
export const COMMON_KEYS: Record<string, string> = {
  sources: "type config channels interceptors",
  channels: "type config",
  sinks: "type config channel",
};

/** The keys above that not every release reads, with the first or the last that does. */
export const LIFETIMES: Record<string, Record<string, { since?: string; until?: string }>> = {
  "sources.kafka": { "header.*": { since: "1.11" } },
  "sinks.kafka": { "header.*": { since: "1.11" }, timestampHeader: { since: "1.11" } },
  "sinks.avro": { maxIoWorkers: { until: "1.9" } },
};

const OLD_ADDRESS = { topic: "kafka.topic", brokerList: "kafka.bootstrap.servers" };

/** Keys that are read only while the other is absent. Most are its deprecated name. */
export const GIVES_WAY_TO: Record<string, Record<string, string>> = {
  "sources.kafka": { topic: "kafka.topics", groupId: "kafka.consumer.group.id", "kafka.topics": "kafka.topics.regex" },
  "channels.kafka": { ...OLD_ADDRESS, groupId: "kafka.consumer.group.id" },
  "sinks.kafka": { ...OLD_ADDRESS, batchSize: "flumeBatchSize", requiredAcks: "kafka.producer.acks" },
};

/** What was meant by keys that go round in tuning advice, and that are spelt nothing like the real one. */
export const MEANT: Record<string, Record<string, string>> = {
  "sources.taildir": {
    interval: "backoffSleepIncrement",
    pollInterval: "backoffSleepIncrement",
    pollDelay: "backoffSleepIncrement",
    backoffSleep: "maxBackoffSleep",
    maxBackoff: "maxBackoffSleep",
  },
  "sources.spooldir": { maxBackoffSleep: "maxBackoff", interval: "pollDelay" },
  "sources.kafka": {
    backoffSleep: "maxBackoffSleep",
    brokerList: "kafka.bootstrap.servers",
    batchTimeout: "batchDurationMillis",
  },
  "channels.spillablememory": { capacity: "memoryCapacity", "keep-alive": "overflowTimeout" },
  "sinks.kafka": {
    maxBatchSize: "flumeBatchSize",
    "serializer.class": "kafka.producer.value.serializer",
    "key.serializer.class": "kafka.producer.key.serializer",
    "metadata.broker.list": "kafka.bootstrap.servers",
    "request.required.acks": "kafka.producer.acks",
    "compression.codec": "kafka.producer.compression.type",
    "queue.buffering.max.ms": "kafka.producer.linger.ms",
  },
};

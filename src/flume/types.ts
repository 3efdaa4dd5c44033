export const KINDS = ["sources", "channels", "sinks", "configfilters"] as const;
export type Kind = (typeof KINDS)[number];

/**
 * What Flume 1.9 to 1.11 ship, with each class below `org.apache.flume`. A name in capitals is one that Flume takes
 * in place of the class; the others are only ours.
 */
const SHIPPED = {
  sources: {
    TAILDIR: "source.taildir.TaildirSource",
    SPOOLDIR: "source.SpoolDirectorySource",
    EXEC: "source.ExecSource",
    AVRO: "source.AvroSource",
    THRIFT: "source.ThriftSource",
    NETCAT: "source.NetcatSource",
    NETCATUDP: "source.NetcatUdpSource",
    SYSLOGTCP: "source.SyslogTcpSource",
    SYSLOGUDP: "source.SyslogUDPSource",
    MULTIPORT_SYSLOGTCP: "source.MultiportSyslogTCPSource",
    HTTP: "source.http.HTTPSource",
    JMS: "source.jms.JMSSource",
    SEQ: "source.SequenceGeneratorSource",
    kafka: "source.kafka.KafkaSource",
    stress: "source.StressSource",
    scribe: "source.scribe.ScribeSource",
    twitter: "source.twitter.TwitterSource",
    avrolegacy: "source.avroLegacy.AvroLegacySource",
    thriftlegacy: "source.thriftLegacy.ThriftLegacySource",
  },
  channels: {
    MEMORY: "channel.MemoryChannel",
    FILE: "channel.file.FileChannel",
    SPILLABLEMEMORY: "channel.SpillableMemoryChannel",
    JDBC: "channel.jdbc.JdbcChannel",
    kafka: "channel.kafka.KafkaChannel",
    pseudotxn: "channel.PseudoTxnMemoryChannel",
  },
  sinks: {
    NULL: "sink.NullSink",
    LOGGER: "sink.LoggerSink",
    FILE_ROLL: "sink.RollingFileSink",
    AVRO: "sink.AvroSink",
    THRIFT: "sink.ThriftSink",
    HDFS: "sink.hdfs.HDFSEventSink",
    HIVE: "sink.hive.HiveSink",
    HBASE: "sink.hbase.HBaseSink",
    HBASE2: "sink.hbase2.HBase2Sink",
    ASYNCHBASE: "sink.hbase.AsyncHBaseSink",
    ELASTICSEARCH: "sink.elasticsearch.ElasticSearchSink",
    MORPHLINE_SOLR: "sink.solr.morphline.MorphlineSolrSink",
    IRC: "sink.irc.IRCSink",
    HTTP: "sink.http.HttpSink",
    kafka: "sink.kafka.KafkaSink",
    kudu: "sink.kudu.KuduSink",
    kite: "sink.kite.DatasetSink",
  },
  configfilters: {
    ENV: "configfilter.EnvironmentVariableConfigFilter",
    HADOOP: "configfilter.HadoopCredentialStoreConfigFilter",
    EXTERNAL: "configfilter.ExternalProcessConfigFilter",
  },
  interceptors: {
    TIMESTAMP: "interceptor.TimestampInterceptor$Builder",
    HOST: "interceptor.HostInterceptor$Builder",
    STATIC: "interceptor.StaticInterceptor$Builder",
    REGEX_FILTER: "interceptor.RegexFilteringInterceptor$Builder",
    REGEX_EXTRACTOR: "interceptor.RegexExtractorInterceptor$Builder",
    REMOVE_HEADER: "interceptor.RemoveHeaderInterceptor$Builder",
    SEARCH_REPLACE: "interceptor.SearchAndReplaceInterceptor$Builder",
    uuid: "sink.solr.morphline.UUIDInterceptor$Builder",
  },
  selectors: {
    REPLICATING: "channel.ReplicatingChannelSelector",
    MULTIPLEXING: "channel.MultiplexingChannelSelector",
    LOAD_BALANCING: "channel.LoadBalancingChannelSelector",
  },
  processors: {
    DEFAULT: "sink.DefaultSinkProcessor",
    FAILOVER: "sink.FailoverSinkProcessor",
    LOAD_BALANCE: "sink.LoadBalancingSinkProcessor",
  },
};

/** The lower-case name of a shipped type, given its short name in any case, or its class. */
export function typeOf(kind: keyof typeof SHIPPED, written: string): string | undefined {
  const found = Object.entries(SHIPPED[kind]).find(
    ([name, path]) => name === written.toUpperCase() || `org.apache.flume.${path}` === written,
  );
  return found?.[0].toLowerCase();
}

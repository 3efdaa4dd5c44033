name: sweep-flume-parts
description: For sweep. The low-latency config with each other channel and source, and from Kafka to Kafka.
load:
  phases:
    # On two cores, the JVM takes about this long to compile its hot paths.
    - { name: warm-up, rate: 10000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 8s }
pipeline:
  use: flume
repeat: 3
variants:
  taildir-memory: {}
  file-channel: { pipeline.config: flume/file-channel.conf }
  kafka-channel: { pipeline.config: flume/kafka-channel.conf }
  exec-source: { pipeline.config: flume/exec.conf }
  spool-source: { pipeline.config: flume/spool.conf, load.spool.every: 100ms }
  kafka-source: { pipeline.config: flume/kafka-source.conf, load.into: kafka }

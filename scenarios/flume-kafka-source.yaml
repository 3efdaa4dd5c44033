name: flume-kafka-source
description: Flume from Kafka to Kafka.
load:
  into: kafka
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/kafka-source.conf
kafka:
  partitions: 2
thresholds:
  - p99 < 500ms

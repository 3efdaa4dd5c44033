name: flume-kafka-channel
description: A Kafka channel in place of both the channel and the sink.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/kafka-channel.conf
thresholds:
  - p99 < 500ms

name: flume-two-tiers
description: An edge agent that sends each line over Avro to a collector, which writes to Kafka.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 200, duration: 15s, warmup: true }
    - { name: steady, rate: 200, duration: 30s }
pipeline:
  - { name: edge, use: flume, config: flume/two-tiers.conf, agent: edge }
  - { name: collector, use: flume, config: flume/two-tiers.conf, agent: collector }
thresholds:
  - p99 < 500ms

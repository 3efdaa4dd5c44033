name: flume-two-sinks
description: Two Kafka sinks on one channel. They work side by side, so lines arrive out of order.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/two-sinks.conf
thresholds:
  - p99 < 500ms

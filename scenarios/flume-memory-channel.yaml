name: flume-memory-channel
description: Taildir, a memory channel and a Kafka sink. The other Flume scenarios each change one part of it.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
thresholds:
  - p99 < 500ms

name: kafka
description: No pipeline. Lines go straight into Kafka and back, which measures the cluster itself.
load:
  into: kafka
  lineBytes: 200
  producer: { acks: all, linger: 0ms, batchSize: 256KiB, compression: none }
  phases:
    - { name: warm-up, rate: 100000, duration: 15s, warmup: true }
    - { name: low, rate: 1000, duration: 10s }
    - { name: peak, rate: 100000, duration: 10s }
kafka:
  partitions: 1
thresholds:
  - p99 < 100ms

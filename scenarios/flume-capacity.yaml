name: flume-capacity
description: Flume with large batches, for a capacity search. The rate here is only where the search starts.
load:
  files: 2
  phases:
    # A JVM that meets a high rate before it has compiled its hot paths falls behind, and stays behind.
    - { name: warm-up, rate: { from: 10000, to: 100000 }, duration: 15s, warmup: true }
    - { name: steady, rate: 100000, duration: 10s }
pipeline:
  use: flume
  # A fixed heap never stops to grow.
  javaOptions: [-Xms1g, -XX:+AlwaysPreTouch]
vars:
  batchSize: 5000
  lingerMs: 2
thresholds:
  - p99 < 500ms

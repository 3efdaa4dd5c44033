name: flume-capacity
description: Flume with large batches, for a capacity search. The rate here is only where the search starts.
load:
  files: 2
  phases:
    - { name: warm-up, rate: { from: 10000, to: 100000 }, duration: 6s, warmup: true }
    - { name: steady, rate: 100000, duration: 10s }
pipeline:
  use: flume
vars:
  batchSize: 5000
  lingerMs: 2
thresholds:
  - p99 < 500ms

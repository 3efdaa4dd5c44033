name: flume-spool
description: A spooling directory source. A line's latency includes the wait for its file to be finished.
load:
  files: 2
  spool: { every: 100ms }
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/spool.conf
thresholds:
  - p99 < 500ms

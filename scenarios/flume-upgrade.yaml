name: flume-upgrade
description: A low-latency Flume agent, for a sweep of two versions, JDKs or collectors.
load:
  files: 2
  phases:
    # On two cores, the JVM takes about this long to compile its hot paths.
    - { name: warm-up, rate: 10000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 10s }
pipeline:
  use: flume
thresholds:
  - p99 < 500ms

name: flume-upgrade
description: A low-latency Flume agent, busy enough to collect garbage, for a sweep of two versions, JDKs or collectors.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 30000, duration: 6s, warmup: true }
    - { name: steady, rate: 30000, duration: 4s }
pipeline:
  use: flume
thresholds:
  - p99 < 500ms

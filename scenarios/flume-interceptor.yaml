name: flume-interceptor
description: A regex interceptor that drops DEBUG lines.
load:
  files: 2
  filtered: " DEBUG "
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/interceptor.conf
thresholds:
  - p99 < 500ms

name: flume-exec
description: An exec source that runs tail.
load:
  files: 1
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/exec.conf
thresholds:
  - p99 < 500ms

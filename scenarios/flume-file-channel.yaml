name: flume-file-channel
description: A file channel, which survives a crash and costs up to a second.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/file-channel.conf
thresholds:
  - p99 < 2s

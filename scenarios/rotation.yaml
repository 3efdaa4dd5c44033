name: rotation
description: Log files are renamed every 10 s, and Flume's pattern matches the old ones too, so it sends each again.
load:
  files: 2
  rotation: { mode: rename, every: 10s, keep: 3 }
  phases:
    - { name: warm-up, rate: 2000, duration: 5s, warmup: true }
    - { name: steady, rate: 2000, duration: 20s }
pipeline:
  use: flume
  config: flume/taildir.conf
vars:
  # With $ instead, old files do not match: nothing is repeated, but their last lines come about 130 s late.
  suffix: .*
  maxBatchCount: 9223372036854775807

name: hot-file
description: Flume reads one busy file to its end while three quiet ones wait. Try --set vars.maxBatchCount=1.
load:
  files:
    - { count: 1, share: 99% }
    - { count: 3 }
  backlog: 200MB
  phases:
    - { name: steady, rate: 3000, duration: 15s }
pipeline:
  use: flume
  config: flume/taildir.conf
vars:
  suffix: $
  # Flume's default: no limit to the batches that it reads from one file in a row.
  maxBatchCount: 9223372036854775807

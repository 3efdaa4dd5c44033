name: broker-outage
description: Flume is killed while the broker is away, and loses what its memory channel held. The run fails.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 10s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  # With --set pipeline.config=flume/file-channel.conf nothing is lost.
  use: flume
faults:
  - { at: 18s, target: broker, do: pause, for: 6s }
  - { at: 23s, target: pipeline, do: kill, for: 2s }

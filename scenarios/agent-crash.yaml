name: agent-crash
description: Flume is killed and started again, and repeats the lines since it last saved its positions.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 10s, warmup: true }
    - { name: steady, rate: 2000, duration: 25s }
pipeline:
  use: flume
faults:
  - { at: 20s, target: pipeline, do: kill, for: 2s }

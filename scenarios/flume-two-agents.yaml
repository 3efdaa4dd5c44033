name: flume-two-agents
description: Two agents that split four files between them.
load:
  files: 4
  phases:
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  - { name: first, use: flume, files: [1, 2] }
  - { name: second, use: flume, files: [3, 4] }
thresholds:
  - p99 < 500ms

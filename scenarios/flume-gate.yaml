name: flume-gate
description: A low-latency Flume agent for eight seconds, short enough to repeat for a comparison.
load:
  files: 2
  lineBytes: 256
  phases:
    - { name: warm-up, rate: 2000, duration: 3s, warmup: true }
    - { name: steady, rate: 2000, duration: 5s }
pipeline:
  use: flume

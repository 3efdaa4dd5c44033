name: standard
description: A low-latency Flume agent at three steady rates and in a 30 s burst, long enough to keep as a baseline.
load:
  files: 2
  lineBytes: 256
  phases:
    - { name: warm-up, rate: 6000, duration: 30s, warmup: true }
    - { name: low, rate: 200, duration: 60s }
    - { name: steady, rate: 2000, duration: 60s }
    - { name: peak, rate: 6000, duration: 60s }
    - { name: calm, rate: 1000, duration: 30s }
    - { name: burst, rate: 10000, duration: 30s }
pipeline:
  use: flume
thresholds:
  - p99 < 500ms
  - burst.max < 2s

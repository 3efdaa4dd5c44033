name: quickstart
description: A low-latency Flume agent at three steady rates and in a burst, in about a minute.
load:
  files: 2
  lineBytes: 256
  phases:
    # Fast enough for both JVMs to have compiled their hot paths before anything counts.
    - { name: warm-up, rate: 6000, duration: 15s, warmup: true }
    - { name: low, rate: 200, duration: 8s }
    - { name: steady, rate: 2000, duration: 8s }
    - { name: peak, rate: 6000, duration: 8s }
    - { name: calm, rate: 1000, duration: 6s }
    - { name: burst, rate: 10000, duration: 8s }
pipeline:
  use: flume
thresholds:
  - p99 < 500ms
  - burst.max < 2s

name: soak
description: A low-latency Flume agent for 30 minutes with rotation, watched against its own first minutes.
load:
  files: 2
  rotation: { mode: rename, every: 5m, keep: 3 }
  phases:
    - { name: warm-up, rate: 2000, duration: 30s, warmup: true }
    - { name: baseline, rate: 2000, duration: 2m }
    # Longer with --set load.phases.soak.duration=24h, or with no end with =forever.
    - { name: soak, rate: 2000, duration: 28m }
pipeline:
  use: flume
thresholds:
  - fail if p99 > 2x baseline for 5m
  - stop if p99 > 10s for 1m

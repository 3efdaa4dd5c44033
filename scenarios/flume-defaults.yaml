name: flume-defaults
description: An untuned Flume agent. It fails its threshold, because its source sleeps for 5 s between polls.
load:
  # With more, one file's last lines can hold the default channel of 100 until the next file's put is refused.
  files: 1
  lineBytes: 256
  phases:
    # Taildir's sleeps grow by a second at a time, and take this long to reach their full length.
    - { name: warm-up, rate: 2000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 30s }
pipeline:
  use: flume
  config: flume/defaults.conf
thresholds:
  - p99 < 500ms

name: backlog
description: Flume starts behind 200 MB of lines, and has to catch up while new ones keep coming.
load:
  files: 2
  backlog: 200MB
  phases:
    - { name: catching-up, rate: 2000, duration: 20s }
    - { name: afterwards, rate: 2000, duration: 10s }
pipeline:
  use: flume
thresholds:
  - backlog.rate > 20000
  - afterwards.p99 < 500ms

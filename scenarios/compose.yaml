name: compose
description: The standing Kafka and Flume of docker-compose.yml. Bring them up first.
load:
  dir: ../docker/logs
  files: 2
  phases:
    - { name: warm-up, rate: 6000, duration: 15s, warmup: true }
    - { name: steady, rate: 2000, duration: 20s }
    - { name: burst, rate: 10000, duration: 10s }
pipeline:
  name: flume
  external: true
  config: ../docker/flume/agent.conf
kafka:
  brokers: 127.0.0.1:9092
  topic: logs
thresholds:
  - p99 < 500ms

# Copy this file and set its addresses. docs/pipelines.md says how to build the Data Collector pipeline.
name: streamsets-kafka
description: StreamSets Data Collector, from Kafka to Kafka.
load:
  into: kafka
  phases:
    - { name: warm-up, rate: 2000, duration: 30s, warmup: true }
    - { name: low, rate: 200, duration: 60s }
    - { name: steady, rate: 2000, duration: 60s }
pipeline:
  name: streamsets
  external: true
  # Export the pipeline and name the file here, so that each run records what was measured.
  # config: pipeline.json
kafka:
  brokers: localhost:9092
  inputTopic: tailmark-in
  topic: tailmark-out
thresholds:
  - p99 < 500ms

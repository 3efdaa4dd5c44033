# Copy this file and set its addresses. docs/pipelines.md says how to build the Data Collector pipeline.
name: streamsets-file-tail
description: StreamSets Data Collector, from File Tail to Kafka.
load:
  dir: /var/tmp/tailmark
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 30s, warmup: true }
    - { name: low, rate: 200, duration: 60s }
    - { name: steady, rate: 2000, duration: 60s }
pipeline:
  name: streamsets
  external: true
  # Export the pipeline and name the file here, so that each run records what was measured.
  # config: pipeline.json
  # Each repeat writes new files under the old names, so the origin must forget its offsets.
  before:
    - [curl, -fsS, --netrc, -X, POST, -H, "X-Requested-By: tailmark", "{{api}}/resetOffset"]
    - [curl, -fsS, --netrc, -X, POST, -H, "X-Requested-By: tailmark", "{{api}}/start"]
  after:
    - [curl, -fsS, --netrc, -X, POST, -H, "X-Requested-By: tailmark", "{{api}}/stop"]
    # The stop returns at once, and the origin first finishes its batch.
    - [sleep, "10"]
vars:
  api: http://localhost:18630/rest/v1/pipeline/PIPELINE_ID
kafka:
  brokers: localhost:9092
  topic: tailmark-out
thresholds:
  - p99 < 2s

name: sweep-flume-sink
description: For sweep. Batch sizes, lingering, a second sink and compression, at a rate where they matter.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 30000, duration: 6s, warmup: true }
    - { name: steady, rate: 30000, duration: 4s }
pipeline:
  use: flume
repeat: 3
variants:
  low-latency: {}
  batch-100: { vars.batchSize: 100 }
  batch-5000: { vars.batchSize: 5000 }
  linger-5ms: { vars.lingerMs: 5 }
  two-sinks: { pipeline.config: flume/two-sinks.conf }
  lz4: { pipeline.config: flume/compressed.conf, vars.codec: lz4 }
  zstd: { pipeline.config: flume/compressed.conf, vars.codec: zstd }
  gzip: { pipeline.config: flume/compressed.conf, vars.codec: gzip }

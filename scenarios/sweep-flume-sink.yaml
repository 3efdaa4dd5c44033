name: sweep-flume-sink
description: For sweep. Batch sizes, a second sink and compression, at a rate where they matter.
load:
  files: 2
  phases:
    # On two cores, the JVM takes about this long to compile its hot paths.
    - { name: warm-up, rate: 10000, duration: 15s, warmup: true }
    - { name: steady, rate: 10000, duration: 8s }
pipeline:
  use: flume
repeat: 3
variants:
  low-latency: {}
  batch-100: { vars.batchSize: 100 }
  batch-5000: { vars.batchSize: 5000 }
  two-sinks: { pipeline.config: flume/two-sinks.conf }
  lz4: { pipeline.config: flume/compressed.conf, vars.codec: lz4 }
  gzip: { pipeline.config: flume/compressed.conf, vars.codec: gzip }

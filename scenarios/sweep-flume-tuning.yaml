name: sweep-flume-tuning
description: For sweep. Flume's defaults, the usual advice and the low-latency config, at three rates and in a burst.
load:
  files: 2
  phases:
    # Taildir's default sleep takes this long to grow to 5 s, and each phase then holds one whole sleep.
    - { name: warm-up, rate: 6000, duration: 10s, warmup: true }
    - { name: low, rate: 200, duration: 5s }
    - { name: steady, rate: 2000, duration: 5s }
    - { name: peak, rate: 6000, duration: 5s }
    - { name: burst, rate: 10000, duration: 5s }
pipeline:
  use: flume
repeat: 3
variants:
  defaults: { pipeline.config: flume/defaults.conf }
  usual-advice: { pipeline.config: flume/usual-advice.conf }
  low-latency: {}

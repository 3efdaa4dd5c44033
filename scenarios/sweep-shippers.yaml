name: sweep-shippers
description: For sweep. Other shippers, with their defaults and as their presets tune them. All but Connect must be on the PATH.
load:
  files: 2
  phases:
    - { name: warm-up, rate: 2000, duration: 2s, warmup: true }
    - { name: steady, rate: 2000, duration: 5s }
pipeline:
  use: kafka-connect
repeat: 3
variants:
  # No setting shortens its one-second wait, so it has one row.
  kafka-connect: {}
  rsyslog-defaults: { pipeline: { use: rsyslog, config: defaults/rsyslog.conf } }
  rsyslog-tuned: { pipeline.use: rsyslog }
  syslog-ng-defaults: { pipeline: { use: syslog-ng, config: [defaults/syslog-ng.conf, defaults/file.conf] } }
  syslog-ng-tuned: { pipeline.use: syslog-ng }
  otel-collector-defaults: { pipeline.use: defaults/otel-collector.yaml }
  otel-collector-tuned: { pipeline.use: otel-collector }
  telegraf-defaults: { pipeline: { use: telegraf, config: defaults/telegraf.conf } }
  telegraf-tuned: { pipeline.use: telegraf }

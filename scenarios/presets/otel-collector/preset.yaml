name: otel-collector
versionArguments: [--version]
config: collector.conf
command:
  - otelcol-contrib
  - --config=file:{{config}}
  # Without it, lines wait up to 100 ms for a batch of 100.
  - --feature-gates=stanza.synchronousLogEmitter

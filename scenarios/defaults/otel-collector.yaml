# A preset of its own, since the bundled one tunes the command line too.
name: otel-collector
versionArguments: [--version]
config: otel-collector.conf
command: [otelcol-contrib, "--config=file:{{config}}"]

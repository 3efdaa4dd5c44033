name: fluent-bit
versionArguments: [--version]
config: fluent-bit.conf
command: [fluent-bit, --config, "{{config}}"]

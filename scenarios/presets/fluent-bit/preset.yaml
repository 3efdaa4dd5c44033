name: fluent-bit
versionArguments: [--version]
config: fluent-bit.conf
command: [fluent-bit, --config, "{{config}}"]
# By default it looks for new files once a minute.
lateAfterRotation: 70s

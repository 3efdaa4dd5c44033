name: vector
versionArguments: [--version]
config: vector.yaml
command: [vector, --quiet, --config, "{{config}}"]

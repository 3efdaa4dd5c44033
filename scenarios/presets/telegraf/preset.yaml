name: telegraf
versionArguments: [--version]
config: telegraf.conf
command: [telegraf, --config, "{{config}}"]

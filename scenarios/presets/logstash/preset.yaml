name: logstash
versionArguments: [--version]
config: [pipeline.conf, logstash.yml]
command:
  - logstash
  - --path.config
  - "{{config}}"
  # A packaged Logstash's defaults are the production agent's settings, queue and logs.
  - --path.settings
  - "{{configDir}}"
  - --path.data
  - "{{workDir}}/data"
  - --path.logs
  - "{{workDir}}/logs"
  - --api.enabled
  - "false"
stopGrace: 0s

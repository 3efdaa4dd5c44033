name: filebeat
versionArguments: [version]
config: filebeat.conf
command:
  - filebeat
  - -e
  - -c
  - "{{config}}"
  # A packaged Filebeat's defaults are the production agent's registry, modules and keystore.
  - --path.home={{workDir}}
  - --path.config={{configDir}}
  - --path.data={{workDir}}/data
  - --path.logs={{workDir}}/logs

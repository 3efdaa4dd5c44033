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
# By default its scan, its wait at the end of a file and its queue can each take 10 s.
lateAfterRotation: 45s

name: syslog-ng
versionArguments: [--version]
config: [syslog-ng.conf, file.conf]
command:
  - syslog-ng
  - --foreground
  - --stderr
  - --no-caps
  - --cfgfile={{config}}
  - --persist-file={{workDir}}/persist
  - --pidfile={{workDir}}/pid
  - --control={{workDir}}/ctl

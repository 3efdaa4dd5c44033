name: rsyslog
versionArguments: [-v]
config: rsyslog.conf
command: [rsyslogd, -n, -f, "{{config}}", -i, "{{workDir}}/rsyslogd.pid"]
# It reports a broken statement, skips it and stays up.
refusals:
  - error during (parsing|config processing)
  - could not load module
  - module name .* is unknown

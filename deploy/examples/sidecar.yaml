# Values for the chart: each generator writes files, and a Flume agent in its pod ships them.
scenario: |
  name: fleet-sidecar
  load:
    dir: /var/log/app
    files: 2
    phases:
      - { name: warm-up, rate: 1000, duration: 20s, warmup: true }
      - { name: steady, rate: 1000, duration: 1m }
  pipeline: { external: true, config: agent.conf }
  kafka: { brokers: "kafka:19092", topic: logs }
  # It covers scheduling and image pulls.
  ready: { limit: 5m }
  thresholds:
    - p99 < 500ms
shipper:
  # Built from docker/flume. Its config comes from: --set-file 'files.agent\.conf=docker/flume/agent.conf'
  image: tailmark-flume
  args: [--name, agent, --conf-file, /etc/tailmark/agent.conf, --no-reload-conf]

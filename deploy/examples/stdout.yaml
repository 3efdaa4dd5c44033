# Values for the chart: each generator prints its lines, and the node's own agent ships them.
scenario: |
  name: fleet-stdout
  load:
    into: stdout
    phases:
      - { name: warm-up, rate: 1000, duration: 20s, warmup: true }
      - { name: steady, rate: 1000, duration: 1m }
  pipeline: { external: true }
  kafka: { brokers: "kafka:19092", topic: logs }
  # It covers scheduling and image pulls.
  ready: { limit: 5m }
  thresholds:
    - p99 < 5s

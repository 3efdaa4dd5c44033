receivers:
  file_log:
    include: ["{{logGlob}}"]
    start_at: beginning
    # The default is 200 ms.
    poll_interval: 1ms

exporters:
  kafka:
    brokers: { { brokerList } }
    logs:
      topic: "{{topic}}"
    producer:
      linger: 0s
    sending_queue:
      # One sender keeps the order, and a full queue holds the receiver back instead of dropping lines.
      num_consumers: 1
      block_on_overflow: true

service:
  telemetry:
    logs: { level: warn }
    # Its own metrics would listen on port 8888.
    metrics: { level: none }
  pipelines:
    logs:
      receivers: [file_log]
      exporters: [kafka]

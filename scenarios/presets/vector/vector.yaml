data_dir: "{{workDir}}"

sources:
  logs:
    type: file
    include: ["{{logGlob}}"]
    read_from: beginning
    # By default it looks for new files once a second. While every file is idle, its wait for new lines doubles up
    # to 2 s, which no setting changes.
    glob_minimum_cooldown_ms: 100
    max_line_bytes: 1048576

sinks:
  kafka:
    type: kafka
    inputs: [logs]
    bootstrap_servers: "{{brokers}}"
    topic: "{{topic}}"
    encoding: { codec: text }
    # librdkafka waits 5 ms for a batch, and Nagle's algorithm then holds small requests back.
    librdkafka_options:
      linger.ms: "0"
      socket.nagle.disable: "true"
      # With no limit in flight, each line becomes a request of its own, and a burst swamps the broker.
      max.in.flight: "2"

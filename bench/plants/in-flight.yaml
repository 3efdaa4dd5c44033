description: One small request at a time, to a distant broker.
load:
  phases:
    - { name: warm-up, rate: 100, duration: 1s, warmup: true }
    - { name: steady, rate: 100, duration: 1s }
    - { name: burst, rate: 1000, duration: 2s }
pipeline:
  use: flume
  config: agent.conf
kafka:
  roundTrip: 20ms
vars:
  plant: |
    agent.sinks.kafka.kafka.producer.max.in.flight.requests.per.connection = 1
    agent.sinks.kafka.kafka.producer.batch.size = 4096

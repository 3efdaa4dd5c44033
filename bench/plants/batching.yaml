description: The producer lingers for 400 ms.
load:
  phases:
    - { name: warm-up, rate: 100, duration: 1s, warmup: true }
    - { name: trickle, rate: 100, duration: 3s }
pipeline:
  use: flume
  config: agent.conf
vars:
  plant: |
    agent.sinks.kafka.kafka.producer.linger.ms = 400

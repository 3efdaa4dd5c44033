description: The producer lingers for 150 ms.
load:
  phases:
    - { name: warm-up, rate: 100, duration: 1s, warmup: true }
    - { name: trickle, rate: 100, duration: 2s }
    - { name: busy, rate: 2000, duration: 1s }
pipeline:
  use: flume
  config: agent.conf
vars:
  plant: |
    agent.sinks.kafka.kafka.producer.linger.ms = 150

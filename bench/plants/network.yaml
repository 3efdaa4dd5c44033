description: The broker is 120 ms away.
load:
  phases:
    - { name: warm-up, rate: 20, duration: 1s, warmup: true }
    - { name: steady, rate: 20, duration: 3s }
pipeline:
  use: flume
  config: agent.conf
kafka:
  roundTrip: 120ms
vars:
  plant: ""

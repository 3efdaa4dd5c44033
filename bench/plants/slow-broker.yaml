description: A follower that fetches only every 300 ms.
load:
  phases:
    - { name: warm-up, rate: 500, duration: 1s, warmup: true }
    - { name: steady, rate: 500, duration: 4s }
pipeline:
  use: flume
  config: agent.conf
kafka:
  nodes: 2
  config: { replica.fetch.min.bytes: 1000000, replica.fetch.wait.max.ms: 300 }
vars:
  plant: ""

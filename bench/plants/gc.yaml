description: A full collection every second, of a heap in which a channel with no sink keeps every line.
load:
  lineBytes: 100
  phases:
    - { name: fill, rate: 60000, duration: 4s, warmup: true }
    - { name: settle, rate: 500, duration: 2s, warmup: true }
    - { name: steady, rate: 500, duration: 8s }
pipeline:
  use: flume
  config: agent.conf
  javaOptions: -XX:+UseG1GC -XX:G1PeriodicGCInterval=1000 -XX:-G1PeriodicGCInvokesConcurrent
vars:
  plant: |
    agent.channels = memory hoard
    agent.sources.logs.channels = memory hoard
    agent.sources.logs.maxBatchCount = 1
    agent.channels.hoard.type = memory
    agent.channels.hoard.capacity = 1000000
    agent.channels.hoard.transactionCapacity = 1000

description: The sink waits for a distant broker after every 10 lines.
load:
  phases:
    - { name: warm-up, rate: 100, duration: 1s, warmup: true }
    - { name: steady, rate: 700, duration: 3s }
pipeline:
  use: flume
  config: agent.conf
kafka:
  roundTrip: 20ms
vars:
  plant: |
    agent.sources.logs.batchSize = 10
    agent.channels.memory.capacity = 200
    agent.channels.memory.transactionCapacity = 10
    agent.sinks.kafka.flumeBatchSize = 10

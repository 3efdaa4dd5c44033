description: The source sleeps for 600 ms between polls.
load:
  phases:
    - { name: warm-up, rate: 500, duration: 1s, warmup: true }
    - { name: steady, rate: 500, duration: 3s }
pipeline:
  use: flume
  config: agent.conf
vars:
  plant: |
    agent.sources.logs.backoffSleepIncrement = 600
    agent.sources.logs.maxBackoffSleep = 600

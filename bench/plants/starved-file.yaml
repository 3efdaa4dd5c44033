description: Taildir reads one file's backlog to its end while two quiet files wait.
load:
  files:
    - { count: 1, share: 98% }
    - { count: 2 }
  backlog: 60MB
  phases:
    - { name: steady, rate: 1000, duration: 6s }
pipeline:
  use: flume
  config: agent.conf
vars:
  plant: |
    agent.channels.memory.capacity = 4000
    agent.channels.memory.transactionCapacity = 1000

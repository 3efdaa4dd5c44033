description: A full collection every second, which the JVM's checks of its heap draw out.
load:
  phases:
    - { name: warm-up, rate: 200, duration: 1s, warmup: true }
    - { name: steady, rate: 200, duration: 6s }
pipeline:
  use: flume
  config: agent.conf
  javaOptions:
    - -XX:+UseG1GC
    - -XX:G1PeriodicGCInterval=1000
    - -XX:-G1PeriodicGCInvokesConcurrent
    - -XX:+UnlockDiagnosticVMOptions
    - -XX:+VerifyBeforeGC
    - -XX:+VerifyAfterGC
vars:
  plant: ""

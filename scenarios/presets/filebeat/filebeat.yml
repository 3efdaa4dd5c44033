filebeat.inputs:
  - type: filestream
    id: tailmark
    paths: ["{{logGlob}}"]
    # By default it looks for new files every 10 s, and waits 2-10 s at the end of a file.
    prospector.scanner.check_interval: 100ms
    backoff.init: 1ms
    backoff.max: 1ms

# By default the queue waits up to 10 s for 1,600 events.
queue.mem:
  events: 65536
  flush.timeout: 0s

output.kafka:
  hosts: { { brokerList } }
  topic: "{{topic}}"
  compression: none
  codec.format.string: "%{[message]}"

logging.level: warning
logging.metrics.enabled: false

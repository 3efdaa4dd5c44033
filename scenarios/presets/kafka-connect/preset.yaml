name: kafka-connect
version: 4.1.0
dialect: properties
clients: ["", producer., consumer., admin.]
config: [worker.properties, file-source.properties]
jars:
  - org.apache.kafka:connect-runtime:{{version}}
  - org.apache.kafka:connect-json:{{version}}
  - org.apache.kafka:connect-file:{{version}}
  # Without these, Connect's errors go unseen.
  - org.apache.logging.log4j:log4j-slf4j-impl:2.26.1
  - org.apache.logging.log4j:log4j-core:2.26.1
  - org.apache.logging.log4j:log4j-api:2.26.1
javaOptions:
  - -Xmx1g
command:
  - "{{java}}"
  - -Djava.io.tmpdir={{workDir}}
  - -Dlog4j2.level=WARN
  - -cp
  - "{{classpath}}"
  - org.apache.kafka.connect.cli.ConnectStandalone
  - "{{configs}}"
# The worker outlives a task that has failed.
refusals:
  - Task threw an uncaught and unrecoverable exception
  - Failed to (start task|create connector)
  - OutOfMemoryError
inputThreads: ^task-thread-
stopGrace: 0s

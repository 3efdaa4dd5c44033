name: flume
version: 1.11.0
dialect: flume
config: agent.conf
vars:
  batchSize: 1000
  lingerMs: 0
jars:
  - org.apache.flume:flume-ng-node:{{version}}
  - org.apache.flume.flume-ng-sources:flume-taildir-source:{{version}}
  - org.apache.flume.flume-ng-sources:flume-kafka-source:{{version}}
  - org.apache.flume.flume-ng-channels:flume-kafka-channel:{{version}}
  - org.apache.flume.flume-ng-sinks:flume-ng-kafka-sink:{{version}}
  # Without these two, Flume's errors go unseen.
  - org.apache.logging.log4j:log4j-slf4j-impl:2.26.1
  - org.apache.logging.log4j:log4j-core:2.26.1
  - org.apache.logging.log4j:log4j-api:2.26.1
javaOptions:
  - -Xmx1g
command:
  - "{{java}}"
  # Taildir's positions and a file channel's data default to ~/.flume, where a production agent may keep its own.
  - -Duser.home={{workDir}}
  - -Djava.io.tmpdir={{workDir}}
  - -Dfile.encoding=UTF-8
  - -Dlog4j2.level=WARN
  - -cp
  - "{{classpath}}"
  - org.apache.flume.node.Application
  - --name
  - "{{agent}}"
  - --conf-file
  - "{{config}}"
  - --no-reload-conf
# Flume logs a broken component, drops it and stays up.
refusals:
  - has been removed due to an error
  - Could not configure
  - Configuration empty for
  - Agent configuration (invalid|for .* does not contain any (valid )?channels)
  - Configuration for .* has errors
  - No configuration found for this host
  - has no components connected
  - Unable to start
  - Cannot run program
  - Unsuccessful attempt to start
  - Failed to (load configuration|start agent|start the file channel)
  - Uncaught exception in SpoolDirectorySource
  - A fatal error occurred
  - OutOfMemoryError
  - line: getSubject is (not )?supported
    remedy: >-
      Flume's own Kafka client cannot log in with SASL on this JDK. Name a JDK up to 22 in pipeline.java, or use a
      client from 3.9.1 on, here and in production: pipeline.jars: org.apache.kafka:kafka-clients:3.9.1
inputThreads: ^PollableSourceRunner
# Taildir reads the end of a file that was renamed away only when it closes it as idle, after about 130 s.
lateAfterRotation: 150s
# Its state is scratch, and a clean stop takes 5 s.
stopGrace: 0s

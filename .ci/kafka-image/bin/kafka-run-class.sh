#!/usr/bin/env bash
# Also stands in for the scripts that link to it, which health checks often call.
heap=-Xmx256M
logging=/etc/kafka/docker/tools-log4j2.yaml
tools=org.apache.kafka.tools
case ${0##*/} in
  kafka-server-start.sh) main=kafka.Kafka heap='-Xmx1G -Xms1G' logging=/opt/kafka/config/log4j2.yaml ;;
  kafka-topics.sh) main=$tools.TopicCommand ;;
  kafka-configs.sh) main=$tools.ConfigCommand ;;
  kafka-broker-api-versions.sh) main=$tools.BrokerApiVersionsCommand ;;
  kafka-cluster.sh) main=$tools.ClusterTool ;;
  kafka-console-producer.sh) main=$tools.ConsoleProducer ;;
  kafka-console-consumer.sh) main=$tools.consumer.ConsoleConsumer ;;
esac
jmx=com.sun.management.jmxremote
# shellcheck disable=SC2086
exec java ${KAFKA_HEAP_OPTS:-$heap} $KAFKA_JVM_PERFORMANCE_OPTS \
  ${KAFKA_JMX_OPTS:--D$jmx=true -D$jmx.authenticate=false -D$jmx.ssl=false} \
  ${JMX_PORT:+-D$jmx.port=$JMX_PORT -D$jmx.rmi.port=$JMX_PORT} \
  ${KAFKA_LOG4J_OPTS:--Dlog4j2.configurationFile=$logging} \
  -cp "${CLASSPATH:+$CLASSPATH:}/opt/kafka/libs/*" $KAFKA_OPTS $main "$@"

# A standing Kafka and Flume, for the bundled scenario "compose":
#
#   docker compose up --build --wait
#   tailmark run compose
#   docker compose down --volumes
name: tailmark

services:
  kafka:
    image: ${KAFKA_IMAGE:-apache/kafka:4.4.0}
    ports:
      - 127.0.0.1:${KAFKA_PORT:-9092}:9092
    # Setting any one of these drops all of the image's own defaults.
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: HOST://:9092,STACK://:19092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:${KAFKA_PORT:-9092},STACK://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,STACK:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_BYTES: 2000000000
    # Healthy once the topic exists. After that the check starts no JVM, which would disturb a measurement.
    healthcheck:
      test: >-
        test -d /var/lib/kafka/data/logs-0 ||
        /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists --topic logs
      interval: 3s
      timeout: 60s
      retries: 20

  flume:
    image: tailmark-flume
    pull_policy: never
    build:
      context: docker/flume
      args:
        - MAVEN_IMAGE
        - JAVA_IMAGE
        - FLUME_VERSION
    volumes:
      - ./docker/flume/agent.conf:/etc/flume/agent.conf:ro
      - ./docker/logs:/var/log/app:ro
    depends_on:
      kafka:
        condition: service_healthy

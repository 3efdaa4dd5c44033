# Apache publishes no image of Flume, so this one is made from the jars that the flume preset uses.
ARG MAVEN_IMAGE=maven:3.10-eclipse-temurin-25
ARG JAVA_IMAGE=eclipse-temurin:25-jre

FROM ${MAVEN_IMAGE} AS jars
ARG FLUME_VERSION=1.11.0
COPY pom.xml /build/
RUN mvn -B -q -f /build/pom.xml -Dflume.version=${FLUME_VERSION} \
    dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory=/build/lib

FROM ${JAVA_IMAGE}
COPY --from=jars /build/lib /opt/flume/lib
USER 65534:65534
ENTRYPOINT ["java", "-Xmx1g", "-Duser.home=/tmp", "-Dlog4j2.level=WARN", "-cp", "/opt/flume/lib/*", "org.apache.flume.node.Application"]
CMD ["--name", "agent", "--conf-file", "/etc/flume/agent.conf", "--no-reload-conf"]

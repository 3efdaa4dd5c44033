# A stand-in for apache/kafka, with its user, paths, volumes and command.
FROM tailmark-ci/jre:25
RUN echo appuser:x:1000:1000::/home/appuser:/bin/bash >>/etc/passwd \
 && echo appuser:x:1000: >>/etc/group \
 && mkdir -p /home/appuser /opt/kafka/config /opt/kafka/bin /etc/kafka/secrets /var/lib/kafka/data /mnt/shared/config \
 && chown -R appuser:appuser /home/appuser /opt/kafka /mnt/shared/config \
 && chown -R appuser:root /etc/kafka /var/lib/kafka \
 && chmod -R ug+w /etc/kafka /var/lib/kafka \
 && for tool in server-start topics configs broker-api-versions cluster console-producer console-consumer; do \
      ln -s kafka-run-class.sh /opt/kafka/bin/kafka-$tool.sh; \
    done
COPY --chown=appuser:appuser libs /opt/kafka/libs
COPY --chown=appuser:appuser bin /opt/kafka/bin
COPY --chown=appuser:appuser docker /etc/kafka/docker
USER appuser
EXPOSE 9092
VOLUME ["/etc/kafka/secrets", "/var/lib/kafka/data", "/mnt/shared/config"]
CMD ["/etc/kafka/docker/run"]

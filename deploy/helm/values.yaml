# Built from the repository's Dockerfile, and pushed to a registry of yours.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# The scenario's text: --set-file scenario=fleet.yaml
scenario: ""
# More files for /etc/tailmark, by name, such as the shipper's config: --set-file 'files.agent\.conf=agent.conf'
files: {}
# A Secret whose key `token` holds TAILMARK_TOKEN.
tokenSecret: tailmark
# A Secret with the Kafka client's files, if any. Every container has it at /etc/kafka.
kafkaSecret: ""

generators:
  count: 3
  resources: {}
  nodeSelector: {}
  tolerations: []

# A container that ships /var/log/app from beside each generator. It needs at least `image`.
# Leave it empty for a scenario with `load.into: stdout`, whose lines the node's own agent ships.
shipper: {}

measure:
  # Added to the command, such as [--baseline, main].
  args: []
  resources: {}
  nodeSelector: {}
  tolerations: []

results:
  # The ledger's volume. It outlives each run, and `helm uninstall` too.
  size: 1Gi
  storageClassName: ""
  # Starts no run, and in its place a pod from which `kubectl cp` can fetch the ledger.
  fetch: false

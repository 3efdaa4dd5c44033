apiVersion: v2
name: tailmark
description: Measures a log pipeline from many pods at once, as one run.
version: 0.1.0
# A Job ends only if its shipper is a native sidecar.
kubeVersion: ">=1.29.0-0"

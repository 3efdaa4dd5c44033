{{- if not .Values.results.fetch }}
{{- $run := include "tailmark.run" . }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $run }}-generators
  labels: {{- include "tailmark.labels" . | nindent 4 }}
spec:
  completionMode: Indexed
  completions: {{ int .Values.generators.count }}
  parallelism: {{ int .Values.generators.count }}
  # One that fails leaves the others running. It is tried again, since measure may have taken over a minute to start.
  backoffLimitPerIndex: 2
  template:
    metadata:
      labels: {{- include "tailmark.labels" . | nindent 8 }}
    spec:
      {{- include "tailmark.pod" . | nindent 6 }}
      nodeSelector: {{ toJson .Values.generators.nodeSelector }}
      tolerations: {{ toJson .Values.generators.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              batch.kubernetes.io/job-name: {{ $run }}-generators
      {{- $mounts := append (include "tailmark.mounts" . | fromYamlArray) (dict "name" "logs" "mountPath" "/var/log/app") }}
      {{- with .Values.shipper }}
      {{- $ours := dict "name" "shipper" "restartPolicy" "Always" "volumeMounts" (concat $mounts (.volumeMounts | default list)) }}
      {{- $confined := dict "securityContext" (include "tailmark.confined" $ | fromYaml) }}
      initContainers:
        - {{ mergeOverwrite $confined . $ours | toJson }}
      {{- end }}
      containers:
        - name: generator
          {{- include "tailmark.image" . | nindent 10 }}
          args:
            - generate
            - /etc/tailmark/scenario.yaml
            - --join={{ $run }}-measure:7117
            - --name=generator-$(JOB_COMPLETION_INDEX)
          env: {{- include "tailmark.token" . | nindent 12 }}
          resources: {{ toJson .Values.generators.resources }}
          volumeMounts: {{ toJson $mounts }}
      volumes:
        {{- include "tailmark.volumes" . | nindent 8 }}
        - name: logs
          emptyDir: {}
{{- end }}

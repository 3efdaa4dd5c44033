{{- if not .Values.results.fetch }}
{{- $run := include "tailmark.run" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $run }}-measure
  labels: {{- include "tailmark.labels" . | nindent 4 }}
spec:
  selector:
    batch.kubernetes.io/job-name: {{ $run }}-measure
  ports:
    - name: control
      port: 7117
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $run }}-measure
  labels: {{- include "tailmark.labels" . | nindent 4 }}
spec:
  # The exit code is the verdict, and no reason to try again.
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "tailmark.labels" . | nindent 8 }}
    spec:
      {{- include "tailmark.pod" . | nindent 6 }}
      nodeSelector: {{ toJson .Values.measure.nodeSelector }}
      tolerations: {{ toJson .Values.measure.tolerations }}
      containers:
        - name: measure
          {{- include "tailmark.image" . | nindent 10 }}
          {{- $names := list }}
          {{- range until (int .Values.generators.count) }}
          {{- $names = append $names (printf "generator-%d" .) }}
          {{- end }}
          args:
            - measure
            - /etc/tailmark/scenario.yaml
            - --listen=0.0.0.0:7117
            - --generators={{ join "," $names }}
            - --results=/results
            {{- range .Values.measure.args }}
            - {{ toString . | toJson }}
            {{- end }}
          env: {{- include "tailmark.token" . | nindent 12 }}
          ports:
            - containerPort: 7117
          resources: {{ toJson .Values.measure.resources }}
          volumeMounts:
            {{- include "tailmark.mounts" . | nindent 12 }}
            - name: results
              mountPath: /results
      volumes:
        {{- include "tailmark.volumes" . | nindent 8 }}
        - name: results
          persistentVolumeClaim:
            claimName: {{ .Release.Name }}-results
{{- end }}

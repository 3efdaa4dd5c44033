{{/* A Job cannot be changed, so each revision of the release is a new run with Jobs of its own. */}}
{{- define "tailmark.run" -}}
{{ .Release.Name | trunc 40 | trimSuffix "-" }}-{{ .Release.Revision }}
{{- end }}

{{- define "tailmark.labels" -}}
app.kubernetes.io/name: tailmark
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* What every pod has. It meets the "restricted" Pod Security Standard. */}}
{{- define "tailmark.pod" -}}
restartPolicy: Never
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
{{- end }}

{{- define "tailmark.confined" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end }}

{{- define "tailmark.image" -}}
image: {{ required "Set image to where you pushed the image of Tailmark." .Values.image | quote }}
imagePullPolicy: {{ .Values.imagePullPolicy }}
securityContext: {{- include "tailmark.confined" . | nindent 2 }}
{{- end }}

{{- define "tailmark.token" -}}
- name: TAILMARK_TOKEN
  valueFrom:
    secretKeyRef:
      name: {{ .Values.tokenSecret | quote }}
      key: token
{{- end }}

{{- define "tailmark.mounts" -}}
- name: scenario
  mountPath: /etc/tailmark
  readOnly: true
- name: scratch
  mountPath: /tmp
{{- if .Values.kafkaSecret }}
- name: kafka
  mountPath: /etc/kafka
  readOnly: true
{{- end }}
{{- end }}

{{- define "tailmark.volumes" -}}
- name: scenario
  configMap:
    name: {{ include "tailmark.run" . }}
- name: scratch
  emptyDir: {}
{{- if .Values.kafkaSecret }}
- name: kafka
  secret:
    secretName: {{ .Values.kafkaSecret | quote }}
    defaultMode: 0440
{{- end }}
{{- end }}

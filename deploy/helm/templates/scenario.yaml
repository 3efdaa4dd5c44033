{{- if not .Values.results.fetch }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "tailmark.run" . }}
  labels: {{- include "tailmark.labels" . | nindent 4 }}
data:
  scenario.yaml: {{ required "Give the scenario with --set-file scenario=FILE." .Values.scenario | toJson }}
  {{- range $name, $text := .Values.files }}
  {{ toJson $name }}: {{ toJson $text }}
  {{- end }}
{{- end }}

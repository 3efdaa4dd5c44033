apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-results
  labels: {{- include "tailmark.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.results.storageClassName }}
  storageClassName: {{ . | quote }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.results.size }}
{{- if .Values.results.fetch }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-results
  labels: {{- include "tailmark.labels" . | nindent 4 }}
spec:
  {{- include "tailmark.pod" . | nindent 2 }}
  terminationGracePeriodSeconds: 1
  containers:
    - name: results
      {{- include "tailmark.image" . | nindent 6 }}
      command: [sleep, "3600"]
      volumeMounts:
        - name: results
          mountPath: /results
          readOnly: true
  volumes:
    - name: results
      persistentVolumeClaim:
        claimName: {{ .Release.Name }}-results
{{- end }}

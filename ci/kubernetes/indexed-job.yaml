# Splits `trueup check` over four pods, and joins their reports in a fifth, whose exit code is the verdict.
# Replace the image with one that holds your checkout at /repo, with its dependencies and trueup installed.
# Give each run its own names, or delete these three objects first: the merge must not find an earlier run's reports.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: trueup-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: trueup-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: check
          image: your-project:commit
          workingDir: /repo
          env:
            - { name: SHARDS, value: "4" }
            - { name: REPORTS, value: /reports }
          # Kubernetes counts from 0. A report gets its name only once it is whole, and a finding is no reason to retry.
          command:
            - sh
            - -c
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              trueup check --shard "$shard/$SHARDS" --json >"$REPORTS/$shard.part"
              [ "$?" -le 2 ] && mv "$REPORTS/$shard.part" "$REPORTS/$shard.json"
          volumeMounts:
            - { name: reports, mountPath: /reports }
      volumes:
        - name: reports
          persistentVolumeClaim: { claimName: trueup-reports }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: trueup-merge
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 3600
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: merge
          image: your-project:commit
          workingDir: /repo
          env:
            - { name: SHARDS, value: "4" }
            - { name: REPORTS, value: /reports }
          command:
            - sh
            - -c
            - |
              for shard in `seq "$SHARDS"`; do
                until [ -f "$REPORTS/$shard.json" ]; do sleep 5; done
              done
              exec trueup merge "$REPORTS"/*.json
          volumeMounts:
            - { name: reports, mountPath: /reports }
      volumes:
        - name: reports
          persistentVolumeClaim: { claimName: trueup-reports }

# Warm servers for Agones to allocate, one match each. See docs/deploying.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: orrery
spec:
  # No replicas: the autoscaler owns that number, and applying one would delete the servers that it keeps ready.
  scheduling: Packed
  template:
    metadata:
      labels: {version: "2.0.0"} # Change it with the image, here and in allocation.yaml.
    spec:
      ports:
        # Agones takes a port for UDP unless told otherwise.
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: TCP}
        - {name: web, portPolicy: Dynamic, containerPort: 7778, protocol: TCP}
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players: {count: 0, capacity: 16} # The server keeps this equal to ship.capacity, below.
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7779"
        spec:
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: orrery
              image: registry.example.org/orrery:2.0.0 # Your own build of the Dockerfile.
              command: [orrery]
              args:
                - serve
                - --agones
                - --listen=0.0.0.0:7777
                - --http=0.0.0.0:7778
                - --metrics=0.0.0.0:7779
                - --data=/data
                - --set=ship.capacity=16
                - --set=server.log_format=json
                - --set=server.join_access=ticket
                - --set=server.spectate_access=ticket
                # Tickets decide who plays, and a cluster's network may show every player at one address.
                - --set=server.address_connections_max=0
              env:
                - name: ORRERY_TICKET_KEY
                  valueFrom:
                    secretKeyRef: {name: orrery, key: ticket-key}
              resources:
                requests: {cpu: 250m, memory: 128Mi}
                limits: {memory: 512Mi} # No CPU limit: throttling would stall ticks.
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: data, mountPath: /data}
          volumes:
            - name: data
              emptyDir: {} # Its logs go with the pod.

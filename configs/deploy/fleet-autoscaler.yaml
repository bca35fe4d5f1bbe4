# Keeps two servers ready beyond those that have a match.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: orrery
spec:
  fleetName: orrery
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 50
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 5} # At the default of 30, a rush uses up the buffer and is refused until the next look.

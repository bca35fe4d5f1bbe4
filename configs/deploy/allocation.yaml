# Reserves a place for one player: in a running match that has one, or else on a fresh server.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - matchLabels: {agones.dev/fleet: orrery}
      gameServerState: Allocated
      counters:
        players: {minCount: 1, minAvailable: 1} # An empty match is about to shut down.
    - matchLabels: {agones.dev/fleet: orrery}
      gameServerState: Ready
      counters:
        players: {minAvailable: 1} # One that is draining has no places.
  counters:
    players: {action: Increment, amount: 1} # The server gives it back if nobody comes.

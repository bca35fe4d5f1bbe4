# Reserves places for a party on one server. Make one allocation at a time, and try again if it comes back
# UnAllocated or with Contention: see docs/deploying.md.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  counters:
    # The size of the party. The server gives back the places that nobody comes for.
    players: {action: Increment, amount: &party 1}
  # The first that fits is taken: a running match, or else a fresh server. An empty match is about to shut down, and a
  # server that is draining has no places.
  selectors:
    - matchLabels: {agones.dev/fleet: orrery, version: &version "2.0.0"} # As in fleet.yaml.
      gameServerState: Allocated
      counters:
        players: {minCount: 1, minAvailable: *party}
    - matchLabels: {agones.dev/fleet: orrery, version: *version}
      gameServerState: Ready
      counters:
        players: {minAvailable: *party}
    # Other versions take players only while that one has no place, so they empty and go.
    - matchLabels: {agones.dev/fleet: orrery}
      gameServerState: Allocated
      counters:
        players: {minCount: 1, minAvailable: *party}
    - matchLabels: {agones.dev/fleet: orrery}
      gameServerState: Ready
      counters:
        players: {minAvailable: *party}

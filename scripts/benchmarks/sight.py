"""What line of sight adds to a snapshot: for the whole daemon over loopback, and then for the stream alone."""

import json
import random
import time
from collections.abc import Iterator

from . import simulation
from .daemon import Second, serve
from .programs import Json, scratch
from .serving import WARM_S, swarm, typical
from .table import Row

# The dungeon of tests/bench/sight.c. Lengths are in tiles.
PLAYERS, ORBS, GUARDS = 64, 600, 200
ROOMS, ROOM, DOOR = 16, 12, 3
SIDE, TILE_UNITS = ROOMS * ROOM, 32
ROUNDS = 4
ROUND_S = 3

MODE = f"""
config = {{map = {{file = "dungeon.json"}}, ship = {{capacity = {PLAYERS}}}, actors = {{guard = {{hp = 1e6}}}}}}
params = {{teams = 0}}

local function anywhere() return math.random() * {SIDE * TILE_UNITS} end

function on.round_start()
  for _ = 1, {ORBS} do cmd.spawn_orb{{x = anywhere(), y = anywhere()}} end
  for _ = 1, {GUARDS} do cmd.spawn_actor{{type = "guard", x = anywhere(), y = anywhere()}} end
end

function on.join(event)
  if params.teams > 0 then cmd.set_ship{{ship = event.ship, team = 1 + event.ship % params.teams}} end
end
"""


def dungeon() -> Json:
    """Each room has a pillar, and a wall with a door on its top and on its left."""
    dice = random.Random(1)
    tiles = [0] * SIDE**2
    for corner in (y * SIDE + x for y in range(0, SIDE, ROOM) for x in range(0, SIDE, ROOM)):
        for stride in (1, SIDE):
            door = dice.randrange(2, 8)
            for along in (*range(door), *range(door + DOOR, ROOM)):
                tiles[corner + along * stride] = 1
        tiles[corner + dice.randrange(3, 9) * SIDE + dice.randrange(3, 9)] = 1
    size, tile = {"width": SIDE, "height": SIDE}, {"tilewidth": TILE_UNITS, "tileheight": TILE_UNITS}
    return {"orientation": "orthogonal", **size, **tile, "tilesets": [{"firstgid": 1, "tilecount": 1, **tile}],
            "layers": [{"type": "tilelayer", "name": "Walls", **size, "data": tiles}]}


def measure(teams: int, line_of_sight: bool) -> list[Second]:
    with scratch() as folder:
        mode = folder / "dungeon.lua"
        mode.write_text(MODE)
        mode.with_suffix(".json").write_text(json.dumps(dungeon()))
        with serve(folder / "data", "--mode", mode, "--seed", 1, "--set", f"params.teams={teams}",
                   "--set", f"world.line_of_sight={json.dumps(line_of_sight)}") as daemon:
            with swarm(daemon.address, PLAYERS, "--predict", "--particles"):
                daemon.await_clients(PLAYERS)
                time.sleep(WARM_S)
                return list(daemon.measure(ROUND_S))


def served(name: str, teams: int) -> Row:
    """The two take turns, so that both meet the same noise."""
    seconds: dict[bool, list[Second]] = {True: [], False: []}
    for _ in range(ROUNDS):
        for line_of_sight, measured in seconds.items():
            measured += measure(teams, line_of_sight)
    hiding, without = typical(seconds[True]), typical(seconds[False])
    same_rate = abs(hiding.snapshots / without.snapshots - 1) < 0.05
    return Row(name, "µs each", hiding.cpu_us, "without", without.cpu_us, 1 / 1.3,
               same_rate and hiding.bytes < without.bytes)


def rows() -> Iterator[Row]:
    yield served("Snapshots with line of sight, 64 players", 0)
    yield served("Snapshots with line of sight, two teams", 2)
    yield from simulation.rows_of("sight")

"""The size of a snapshot with a horde in view. tests/bench/peers/colyseus_horde.mjs encodes the very same ticks."""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

from . import scene
from .daemon import serve
from .peers import Node
from .programs import CLIENT, ORRERY, Json, run, run_json, scratch
from .table import Row

CHASERS = 500
SNAPSHOTS = 10 * scene.TICK_RATE
CHECK_EVERY = 50
# The protocol's one unit, and the four decimal places that `watch` prints.
TOLERANCE = 1 + 1e-3
CENTRE = scene.SIDE / 2
ORBIT = scene.SHIP_SPEED / scene.TICK_RATE / scene.TURN_PER_TICK
CONFIG = {**scene.CONFIG, "ship": {}, "actors": {"grunt": {"radius": 12, "move": "chase", "speed": 90}}}


def script() -> Iterator[Json]:
    """A ship circles the horde at full speed, so that every chaser is always turning and being jostled."""
    dice = random.Random(1)
    ticks = 3 * SNAPSHOTS
    yield {"config": CONFIG, "ticks": ticks}
    yield {"tick": 0, "cmd": "join", "ship": 1}
    yield {"cmd": "place_ship", "ship": 1, "x": CENTRE, "y": CENTRE - ORBIT, "vx": scene.SHIP_SPEED}
    for _ in range(CHASERS):
        distance, angle = 0.9 * ORBIT * math.sqrt(dice.random()), dice.uniform(0, math.tau)
        yield {"cmd": "spawn_actor", "type": "grunt",
               "x": CENTRE + distance * math.cos(angle), "y": CENTRE + distance * math.sin(angle)}
    yield from ({"tick": tick, **scene.steer(1, tick * scene.TURN_PER_TICK)} for tick in range(ticks))


def holds_every_chaser(line: Json, log: Path) -> bool:
    real = {row["id"]: (row["x"], row["y"]) for row in run_json(ORRERY, "dump", log, "--tick", line["tick"])["actors"]}
    held = {row["id"]: (row["x"], row["y"]) for row in line["actors"]}
    return len(held) == CHASERS and all(math.dist(held[id], real[id]) <= TOLERANCE for id in real)


def snapshot_sizes(stream: bytes) -> Iterator[int]:
    """Each with its length, and with any overview that came before it."""
    start = at = 0
    while at < len(stream):
        is_snapshot = stream[at + 5] == 4
        at += 4 + int.from_bytes(stream[at:at + 4], "big")
        if is_snapshot:
            yield at - start
            start = at


def rows(node: Node | None) -> Iterator[Row]:
    name = f"A snapshot with {CHASERS} chasers in view"
    with scratch() as folder:
        source, log, stream, places = (folder / file for file in ("horde.jsonl", "horde.orrlog", "stream", "places"))
        source.write_text("".join(f"{json.dumps(line)}\n" for line in script()))
        run(ORRERY, "run", "--script", source, "--record", log)
        with serve(folder / "data", "--replay", log) as daemon:
            # To a file, since a client that waits on a pipe would be sent fewer snapshots.
            run("sh", "-c", '"$0" "$@" > /dev/null', CLIENT, "watch", daemon.address, "--ticks", SNAPSHOTS,
                "--save", stream)
        lines = [json.loads(line) for line in run(CLIENT, "watch", "--file", stream).splitlines()]
        # Neither side is charged for sending the horde in the first place.
        first = next(i for i, line in enumerate(lines) if len(line["actors"]) == CHASERS)
        lines = lines[first:]
        ours = sum(list(snapshot_sizes(stream.read_bytes()))[first + 1:]) / (len(lines) - 1)
        same = all(holds_every_chaser(line, log) for line in lines[::CHECK_EVERY])
        if not node:
            yield Row(name, "bytes", ours, same=same)
            return
        places.write_text(json.dumps([[[row["x"], row["y"]] for row in line["ships"] + line["actors"]]
                                      for line in lines]))
        peer = node.measure("colyseus_horde.mjs", places)
        yield Row(name, "bytes", ours, f"Colyseus {peer['version']}", peer["bytes"], 5, same and peer["decoded"])

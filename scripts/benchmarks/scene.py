"""The snapshot workload as a log. tests/bench/peers/colyseus_scene.mjs is Colyseus's side."""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

from .programs import ORRERY, Json, run

SHIPS = 256
OTHERS = 2000
DRIFTING_SHARE = 0.3
SHIP_SPEED = 300
DRIFT_SPEED = 100
TURN_PER_TICK = 0.01
SIDE = 8192
TICK_RATE = 60
TICKS = 15 * TICK_RATE
# With the margin, and with views near an edge partly empty, this holds about 150.
VIEW_SIDE = 2010
# How far the stick must lead the course for the default thrust to hold the turn.
STICK_LEAD = 0.2

# Orbs stand in for the other entities, so whatever would slow, attract or merge them is off.
CONFIG = {
    "world": {"width": SIDE, "height": SIDE, "view_width": VIEW_SIDE, "view_height": VIEW_SIDE},
    "ship": {"radius": 0.5},
    "orbs": {"capacity": OTHERS, "radius": 0, "drag": 1, "magnet_range": 0, "snap_radius": 0,
             "merge_interval_s": 1e9, "offscreen_interval_s": 1e9},
    "terrain": {"pieces": 0, "floaters": 0},
    "ring": {"count": 0},
    "asteroids": {"count": 0},
}


def orb(dice: random.Random) -> Json:
    """One that meets no edge while the scene lasts."""
    speed = DRIFT_SPEED if dice.random() < DRIFTING_SHARE else 0
    while True:
        x, y, course = dice.uniform(0, SIDE), dice.uniform(0, SIDE), dice.uniform(0, math.tau)
        vx, vy = speed * math.cos(course), speed * math.sin(course)
        if all(0 < start + rate * TICKS / TICK_RATE < SIDE for start, rate in ((x, vx), (y, vy))):
            return {"cmd": "spawn_orb", "x": x, "y": y, "vx": vx, "vy": vy, "amount": 5}


def launch(dice: random.Random, ship: int, course: float) -> Json:
    """Onto a circle that meets no edge."""
    radius = SHIP_SPEED / TICK_RATE / TURN_PER_TICK
    centre_x, centre_y = (dice.uniform(1.1 * radius, SIDE - 1.1 * radius) for _ in range(2))
    return {"cmd": "place_ship", "ship": ship,
            "x": centre_x + radius * math.sin(course), "y": centre_y - radius * math.cos(course),
            "vx": SHIP_SPEED * math.cos(course), "vy": SHIP_SPEED * math.sin(course)}


def steer(ship: int, course: float) -> Json:
    return {"cmd": "input", "ship": ship, "aim": round(course / math.tau * 65536) % 65536,
            "move_x": round(127 * math.cos(course + STICK_LEAD)), "move_y": round(127 * math.sin(course + STICK_LEAD))}


def script() -> Iterator[Json]:
    dice = random.Random(1)
    courses = {ship: dice.uniform(0, math.tau) for ship in range(1, SHIPS + 1)}
    yield {"config": CONFIG, "ticks": TICKS}
    for ship, course in courses.items():
        yield {"tick": 0, "cmd": "join", "ship": ship, "name": f"ship {ship}"}
        yield launch(dice, ship, course)
    yield from (orb(dice) for _ in range(OTHERS))
    for tick in range(TICKS):
        yield from ({"tick": tick, **steer(ship, course + tick * TURN_PER_TICK)} for ship, course in courses.items())


def record(folder: Path) -> Path:
    source, log = folder / "scene.jsonl", folder / "scene.orrlog"
    source.write_text("".join(f"{json.dumps(line)}\n" for line in script()))
    run(ORRERY, "run", "--script", source, "--record", log)
    return log

"""Compares what a client decoded with a dump of the world at the same tick."""

import math
from statistics import mean

from .programs import Json, say

KINDS = ("ships", "orbs", "asteroids", "bullets", "debris")
# The protocol's quarter of a unit, and the four decimal places that `watch` prints.
TOLERANCE = 0.25 + 1e-3
# Streamed beyond the view, at 60 snapshots a second.
MARGIN = 58


def ids_in_view(dump: Json, kind: str, ship: Json, view: tuple[float, float]) -> set[int]:
    reach_x, reach_y = (side / 2 + MARGIN for side in view)
    return {row["id"] for row in dump[kind]
            if abs(row["x"] - ship["x"]) < reach_x and abs(row["y"] - ship["y"]) < reach_y}


def mean_in_view(dump: Json, view: tuple[float, float]) -> float:
    return mean(sum(len(ids_in_view(dump, kind, ship, view)) for kind in KINDS) for ship in dump["ships"])


def place(row: Json) -> tuple[float, float, float]:
    return row["x"], row["y"], row.get("z", 0)


def matches(decoded: Json, dump: Json, view: tuple[float, float]) -> bool:
    """All that is in view is held, and all that is held is where it really is."""
    ship = next(row for row in dump["ships"] if row["id"] == decoded["follow"])
    for kind in KINDS:
        real = {row["id"]: place(row) for row in dump[kind]}
        held = {row["id"]: place(row) for row in decoded[kind]}
        missing = ids_in_view(dump, kind, ship, view) - held.keys()
        wrong = {id for id in held if id not in real or math.dist(held[id], real[id]) > TOLERANCE}
        if missing or wrong:
            say(f"at tick {dump['tick']} a client lacks {kind} {sorted(missing)} and misplaces {sorted(wrong)}")
            return False
    return True

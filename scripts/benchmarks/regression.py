"""Our costs beside those of an earlier release, which measures itself with its own scripts/bench."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from . import release
from .programs import run_json
from .table import Row

# Those of its workloads that measure a cost. The others measure whether a rate is kept up.
WORKLOADS = ("snapshots", "websocket", "horde", "game", "empty", "terrain", "ring", "orbs", "bullets", "verify",
             "actors", "ticks", "scaling", "survivors")
COST_UNITS = ("ns", "µs", "s", "bytes", "MB")
TOLERANCE = 1.05
TURNS = 4


def beside_release(name: str, workload: Callable[[], Iterable[Row]]) -> Iterator[Row]:
    """The sides take turns and each one's least cost counts, since a machine can drift by far more than is allowed."""
    release.built("server/orrery")
    ours: dict[str, list[Row]] = defaultdict(list)
    theirs: dict[str, list[float]] = defaultdict(list)
    for _ in range(TURNS):
        for row in workload():
            if row.ours > 0 and row.unit.split()[0].rstrip(",") in COST_UNITS:
                ours[row.workload].append(row)
        for old in run_json(release.TREE / "scripts/bench", "--json", name)["rows"]:
            if old["ours"]:
                theirs[old["workload"]].append(old["ours"])
    for label, rows in ours.items():
        if label in theirs:
            least = min(row.ours for row in rows)
            yield Row(label, rows[0].unit, least, release.NAME, min(theirs[label]), 1 / TOLERANCE)

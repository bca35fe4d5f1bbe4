"""Our costs beside those of an earlier release, which measures itself with its own scripts/bench."""

from collections.abc import Iterable, Iterator

from . import release
from .programs import run_json
from .table import Row

# Those of its workloads that measure a cost. The others measure whether a rate is kept up.
WORKLOADS = ("snapshots", "websocket", "horde", "game", "empty", "terrain", "ring", "orbs", "bullets", "verify",
             "actors", "ticks", "scaling", "survivors")
COST_UNITS = ("ns", "µs", "s", "bytes", "MB")
TOLERANCE = 1.05


def beside_release(workload: str, rows: Iterable[Row]) -> Iterator[Row]:
    ours = {row.workload: row for row in rows if row.ours > 0 and row.unit.split()[0].rstrip(",") in COST_UNITS}
    release.built("server/orrery")
    report = run_json(release.TREE / "scripts/bench", "--json", workload)
    theirs = {row["workload"]: row["ours"] for row in report["rows"]}
    for name, row in ours.items():
        if theirs.get(name):
            yield Row(name, row.unit, row.ours, release.NAME, theirs[name], 1 / TOLERANCE)

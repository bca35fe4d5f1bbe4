"""Runs each workload beside its baseline and prints a table. docs/performance.md gives the method.

Exits 1 if two sides gave different answers and 3 if something did not run. A missed target only shows in the table.
"""

import argparse
import json
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial

from . import chasers, horde, page, peers, programs, regression, rooms, serving, sight, simulation, table
from .table import Row


def workloads(node: peers.Node | None) -> dict[str, Callable[[], Iterator[Row]]]:
    return {
        "snapshots": partial(serving.snapshots, node),
        "websocket": serving.websocket,
        "horde": partial(horde.rows, node),
        "page": page.rows,
        "game": serving.game,
        "capacity": serving.capacity,
        "neighbours": rooms.neighbours,
        "bots": rooms.bots,
        "lockstep": rooms.lockstep,
        "empty": rooms.empty,
        "terrain": partial(simulation.terrain, node),
        **{name: partial(simulation.rows_of, name) for name in ("ring", "orbs", "paths", "bullets", "shots")},
        "predict": simulation.prediction,
        "module": simulation.module_size,
        "verify": simulation.verify,
        "chasers": chasers.rows,
        **{name: partial(simulation.rows_of, name) for name in ("actors", "balls", "ticks", "scaling")},
        **{name: partial(simulation.rows_of, name) for name in ("survivors", "games", "state", "maps", "art")},
        "sight": sight.rows,
    }


def read_arguments() -> argparse.Namespace:
    names = ", ".join(workloads(None))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=f"any of {names} (default: all)")
    parser.add_argument("--peers", action="store_true", help="also install and measure Colyseus and Rapier")
    parser.add_argument("--release", action="store_true", help="compare each cost with the last release's instead")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the table")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in workloads(None):
            parser.error(f"there is no workload '{name}'; choose from {names}")
    return arguments


def main() -> int:
    arguments = read_arguments()
    try:
        programs.build()
        node = peers.install() if arguments.peers else None
    except programs.Failure as failure:
        programs.say(str(failure))
        return 3

    rows: list[Row] = []
    failed = []
    for name, workload in workloads(node).items():
        if arguments.names and name not in arguments.names or arguments.release and name not in regression.WORKLOADS:
            continue
        programs.say(f"running {name}")
        try:
            rows.extend(regression.beside_release(name, workload) if arguments.release else workload())
        except (programs.Failure, OSError) as failure:
            programs.say(f"{name} failed: {failure}")
            failed.append(name)

    if arguments.json:
        print(json.dumps({"machine": programs.machine(), "rows": [row.as_json() for row in rows], "failed": failed}))
    else:
        print(programs.machine(), table.markdown(rows), sep="\n\n")
    return 3 if failed else 1 if any(row.same is False for row in rows) else 0


if __name__ == "__main__":
    # An exit that unwinds stops the programs that were started.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    sys.exit(main())

"""The workloads with no network: bench-sim's, Rapier beside them, and verifying a log."""

import gzip
import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

from .daemon import serve
from .peers import Node
from .programs import (BENCH_PREDICT, BENCH_SIM, CLIENT, CORE_WASM, ORRERY, ROOT, cores, finish, run, run_json, scratch,
                       started)
from .table import Row

FLEETS = (64, 1024)
SPEED_TOLERANCE = 0.05
HOUR_S = 3600
HOUR_TICKS = 60 * HOUR_S
REPEATS = 5
CENSUS_TICKS = range(3600, HOUR_TICKS, 7200)


def rows_of(workload: str) -> Iterator[Row]:
    with started(BENCH_SIM, workload, stderr=2) as bench:
        lines = finish(bench).splitlines()
    # The other lines are Chipmunk's greeting.
    return (Row(**json.loads(line)) for line in lines if line.startswith("{"))


def prediction_rows(*words: str) -> Iterator[Row]:
    return (Row(**json.loads(line)) for line in run(BENCH_PREDICT, *words).splitlines() if line.startswith("{"))


def served_prediction(scene: str, body: str) -> Iterator[Row]:
    settings = [f"ship.body={body}", "server.rooms_on_join=32", "server.address_rooms_max=32",
                "server.address_seats_max=64"]
    if scene == "duel":
        settings += ["terrain.pieces=0", "terrain.floaters=0"]
    options = [word for setting in settings for word in ("--set", setting)]
    game = ROOT / "tests/client/core/predict/game.json"
    with (scratch() as folder,
          serve(folder / "data", "--config", game, "--bots", 0, *options) as daemon,
          started(CLIENT, "lag", "127.0.0.1:0", daemon.address, "--rtt", 150, "--jitter", 20) as lag):
        assert lag.stderr
        if scene == "ball":
            daemon.admin("seal_arena", "x=600", "y=600", "half=300")
            daemon.admin("spawn_actor", "type=ball", "x=600", "y=600")
        yield from prediction_rows(scene, daemon.address, lag.stderr.readline().split()[-1])


def prediction() -> Iterator[Row]:
    yield from prediction_rows()
    for scene, body in (("flight", "knight"), ("flight", "kart"), ("duel", "knight"), ("duel", "gunner"),
                        ("ball", "striker")):
        yield from served_prediction(scene, body)


def module_size() -> Iterator[Row]:
    size_kb = len(gzip.compress(CORE_WASM.read_bytes())) / 1000
    yield Row("The client core as WebAssembly, gzipped", "KB", size_kb, "the limit", 80, 1)


def terrain(node: Node | None) -> Iterator[Row]:
    rows = {row.workload: row for row in rows_of("terrain")}
    for ships in FLEETS:
        step = rows[f"Terrain, {ships} ships"]
        yield step
        if node:
            rapier = node.measure("rapier.mjs", ships)
            our_speed = rows[f"{step.workload}: mean speed"].ours
            same = math.isclose(our_speed, rapier["mean_speed"], rel_tol=SPEED_TOLERANCE)
            yield Row(step.workload, step.unit, step.ours, f"Rapier {rapier['version']}", rapier["cpu_us"], 4, same)


def census(log: Path) -> str:
    dumps = [run_json(ORRERY, "dump", log, "--tick", tick) for tick in CENSUS_TICKS]
    kinds = ("ships", "orbs", "asteroids", "bullets", "debris", "terrain")
    counts = {kind: mean(len(dump[kind]) for dump in dumps) for kind in kinds}
    counts["roids"] = mean(len(dump["ring"]["roids"]) for dump in dumps)
    return ", ".join(f"{count:,.0f} {kind}" for kind, count in counts.items())


def verify() -> Iterator[Row]:
    """By the wall clock, since more cores save no CPU time."""
    seconds: dict[int, list[float]] = {jobs: [] for jobs in (1, 2) if jobs <= cores()}
    same = True
    with scratch() as folder:
        log = folder / "hour.orrlog"
        run(ORRERY, "run", "--bots", 8, "--ticks", HOUR_TICKS, "--record", log)
        for _ in range(REPEATS):
            for jobs, times in seconds.items():
                start = time.perf_counter()
                with started(ORRERY, "replay", log, "--strict", "--jobs", jobs) as verifier:
                    finish(verifier, allowed=(0, 1))
                times.append(time.perf_counter() - start)
                same &= verifier.returncode == 0
        one_core = median(seconds[1])
        yield Row("Verifying an hour, one core", "s", one_core, "real time", HOUR_S, 1000, same)
        if 2 in seconds:
            yield Row("Verifying an hour, two cores", "s", median(seconds[2]), "one core", one_core, 1.8, same)
        yield Row("The hour's log", "MB", log.stat().st_size / 2**20, note=f"on average {census(log)}")

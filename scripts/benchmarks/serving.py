"""The workloads of the real daemon, over loopback."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import astuple
from pathlib import Path
from statistics import median

from . import scene, views
from .daemon import Daemon, Second, serve
from .peers import Node
from .programs import (BENCH_READ, BENCH_WRITE, CLIENT, ORRERY, TIMEOUT_S, Failure, Json, Process, finish, run_json,
                       say, scratch, started)
from .table import Row

CLIENTS = scene.SHIPS
ROUNDS = 3
ROUND_S = 3
TRANSPORT_ROUNDS = 6
GAME_S = 7
WARM_S = 1
ROOM_PLAYERS = 125
CAPACITY_FIRST, CAPACITY_STEP, CAPACITY_MOST = 1000, 250, 4000
CAPACITY_S = 5
HELD_RATE_HZ = 59.5


def swarm(address: str, clients: int, *options: object, seconds: int = TIMEOUT_S) -> AbstractContextManager[Process]:
    return started(CLIENT, "swarm", address, "--clients", clients, "--seconds", seconds, "--json", *options)


def typical(seconds: list[Second]) -> Second:
    return Second(*(median(column) for column in zip(*map(astuple, seconds))))


def measure_under_load(daemon: Daemon, seconds: int, *swarm_options: object) -> tuple[list[Second], list[Json]]:
    """Also returns two clients' decoded views, taken after the timing and under the same load."""
    with swarm(daemon.address, CLIENTS, *swarm_options):
        daemon.await_clients(CLIENTS)
        time.sleep(WARM_S)
        return list(daemon.measure(seconds)), daemon.watch(1, CLIENTS)


def dump_at(log: Path, tick: int) -> Json:
    return run_json(ORRERY, "dump", log, "--tick", tick)


def bare_write_us(size: float) -> list[float]:
    with started(BENCH_WRITE, CLIENTS, round(size), WARM_S + ROUND_S) as writer:
        assert writer.stdout
        with swarm(f"127.0.0.1:{writer.stdout.readline().strip()}", CLIENTS, "--read-only"):
            return [float(line) for line in finish(writer).split()][WARM_S:]


def beside_colyseus(node: Node, ours: Second, decoded: bool) -> Iterator[Row]:
    peer = node.measure("colyseus.mjs")
    name, same = f"Colyseus {peer['version']}", decoded and peer["decoded"]
    yield Row("Snapshots: CPU", "µs each", ours.cpu_us, name, peer["cpu_us"], 6, same)
    yield Row("Snapshots: size", "bytes", ours.bytes, name, peer["bytes"], 5, same)
    yield Row("Snapshots: resident memory", "MB", ours.resident_mb, name, peer["resident_mb"], 8, same)
    yield Row("Snapshots: rate", "Hz", ours.snapshots / CLIENTS,
              note=f"{name} kept up {peer['rate_hz']:.0f} Hz, with {peer['in_view']:.0f} in view")


def snapshots(node: Node | None) -> Iterator[Row]:
    """The daemon and the bare write take turns, so that both meet the same noise."""
    seconds: list[Second] = []
    writes: list[float] = []
    decoded = True
    view = (scene.VIEW_SIDE, scene.VIEW_SIDE)
    with scratch() as folder:
        log = scene.record(folder)
        for turn in range(ROUNDS):
            with serve(folder / f"data-{turn}", "--replay", log) as daemon:
                measured, watched = measure_under_load(daemon, ROUND_S, "--spectate")
            seconds += measured
            writes += bare_write_us(typical(measured).bytes)
            decoded &= all(views.matches(seen, dump_at(log, seen["tick"]), view) for seen in watched)
        dump = dump_at(log, (WARM_S + ROUND_S) * scene.TICK_RATE)

    ours = typical(seconds)
    yield Row("Snapshots: CPU", "µs each", ours.cpu_us, "a bare write", median(writes), 1 / 1.4, decoded)
    if node:
        yield from beside_colyseus(node, ours, decoded)
    else:
        yield Row("Snapshots: size", "bytes", ours.bytes)
        yield Row("Snapshots: resident memory", "MB", ours.resident_mb)
        yield Row("Snapshots: rate", "Hz", ours.snapshots / CLIENTS)
    speed = median(math.hypot(ship["vx"], ship["vy"]) for ship in dump["ships"])
    drifting = sum(1 for orb in dump["orbs"] if orb["vx"] or orb["vy"])
    yield Row("Snapshots: in view", "entities", views.mean_in_view(dump, view),
              note=f"of {len(dump['ships'])} ships at {speed:.0f} units/s and {len(dump['orbs']):,} orbs, "
                   f"{drifting} drifting")


def measure_transport(data: Path, log: Path, transport: str) -> list[Second]:
    with serve(data, "--replay", log) as daemon:
        address = daemon.address if transport == "tcp" else daemon.http_address
        with started(BENCH_READ, transport, address.rpartition(":")[2], CLIENTS):
            daemon.await_clients(CLIENTS)
            time.sleep(WARM_S / 2)
            return list(daemon.measure(2))


def websocket() -> Iterator[Row]:
    """The snapshot scene over each transport in short turns, so that both meet the same noise."""
    seconds: dict[str, list[Second]] = {"tcp": [], "websocket": []}
    with scratch() as folder:
        log = scene.record(folder)
        for turn in range(TRANSPORT_ROUNDS):
            for transport, measured in seconds.items():
                measured += measure_transport(folder / f"{transport}-{turn}", log, transport)
    ours, tcp = typical(seconds["websocket"]), typical(seconds["tcp"])
    yield Row("WebSocket snapshots: CPU", "µs each", ours.cpu_us, "over TCP", tcp.cpu_us, 1 / 1.1,
              math.isclose(ours.bytes, tcp.bytes, rel_tol=0.05))


def game() -> Iterator[Row]:
    with scratch() as folder:
        with serve(folder / "data") as daemon:
            world = daemon.admin("config")["config"]["world"]
            seconds, watched = measure_under_load(daemon, GAME_S, "--particles")
        log = next(folder.rglob("*.orrlog"))
        dumps = [dump_at(log, seen["tick"]) for seen in watched]
    view = (world["view_width"], world["view_height"])
    decoded = all(views.matches(seen, dump, view) for seen, dump in zip(watched, dumps))
    ours = typical(seconds)
    yield Row("Real game: CPU", "µs a snapshot", ours.cpu_us, same=decoded,
              note=f"{CLIENTS} players in one room, with inputs, recording and particles, "
                   f"at {ours.snapshots / CLIENTS:.0f} Hz")
    yield Row("Real game: size", "bytes a snapshot", ours.bytes,
              note=f"{views.mean_in_view(dumps[0], view):.0f} in view, besides terrain and roids")
    yield Row("Real game: resident memory", "MB", ours.resident_mb)


def load_rooms(clients: int) -> Json:
    """The swarm's report."""
    rooms = [f"room-{index}" for index in range(1, clients // ROOM_PLAYERS)]
    with scratch() as folder, serve(folder / "data") as daemon:
        for room in rooms:
            daemon.admin("create", room)
        options = [f"--room={room}" for room in ("main", *rooms)]
        with swarm(daemon.address, clients, "--particles", *options, seconds=CAPACITY_S) as players:
            # Clients that an overloaded server drops make the swarm exit 3, and are in its report.
            printed = finish(players, allowed=(0, 3))
    if not printed:
        raise Failure(f"a swarm of {clients} gave no report")
    report: Json = json.loads(printed)
    say(f"  {clients} clients: {report['snapshot_rate_min']:.1f} snapshots a second for the slowest")
    return report


def holds(report: Json) -> bool:
    return not report["errors"] and report["snapshot_rate_min"] >= HELD_RATE_HZ


def capacity() -> Iterator[Row]:
    """Climbs from the first count until one fails, or descends until one holds."""
    report = load_rooms(CAPACITY_FIRST)
    if holds(report):
        while report["clients"] < CAPACITY_MOST and holds(larger := load_rooms(report["clients"] + CAPACITY_STEP)):
            report = larger
    while not holds(report) and report["clients"] > CAPACITY_STEP:
        report = load_rooms(report["clients"] - CAPACITY_STEP)
    if not holds(report):
        yield Row("Most clients at 60 Hz", "clients", 0, note=f"even {CAPACITY_STEP} fell behind")
        return
    gaps, latency = report["gap_ms"], report["latency_ms"]
    yield Row("Most clients at 60 Hz", "clients", report["clients"],
              note=f"the real game in rooms of {ROOM_PLAYERS}; the aim is {CAPACITY_FIRST:,}")
    yield Row("Their gap between snapshots", "ms", gaps["median"], note=f"99% within {gaps['p99']:.1f} ms")
    yield Row("Their input to snapshot", "ms", latency["median"], note=f"99% within {latency['p99']:.1f} ms")

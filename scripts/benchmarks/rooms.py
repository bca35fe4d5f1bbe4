"""What rooms cost each other, and what they cost at rest."""

import json
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .daemon import START_TIMEOUT_S, Daemon, serve
from .programs import CLIENT, Failure, Json, cores, run_json, scratch
from .table import Row

TICK_RATE = 60
WARM_S = 2
WARM_TICKS = 20
MEASURED_S = 5
# A tick of this takes several times what 60 Hz allows.
OVERRUNNING = ("bots=4096", "ship.capacity=4096", "asteroids.count=50000")
BOT_ROOM = ("bots=64",)
BOT_CORES = 1.5
LOCKSTEP_S = 3
EMPTY_ROOMS = 50
DAY_S = 86400


def by_name(daemon: Daemon) -> dict[str, Json]:
    return {room["name"]: room for room in daemon.admin("rooms")["rooms"]}


def growth(daemon: Daemon, seconds: float) -> dict[str, float]:
    """How much each metric rises in a second."""
    before, began = daemon.metrics(), time.monotonic()
    time.sleep(seconds)
    after, elapsed = daemon.metrics(), time.monotonic() - began
    return {name: (value - before[name]) / elapsed for name, value in after.items()}


def neighbours() -> Iterator[Row]:
    with scratch() as folder, serve(folder / "data") as daemon:
        for name in ("heavy-1", "heavy-2"):
            daemon.admin("create", name, *OVERRUNNING)
        # Their first ticks, in which the bots spawn, are far longer than the rest.
        deadline = time.monotonic() + START_TIMEOUT_S
        while min(room["tick"] for room in by_name(daemon).values()) < WARM_TICKS:
            if time.monotonic() > deadline:
                raise Failure(f"the heavy rooms did not run {WARM_TICKS} ticks within {START_TIMEOUT_S} s")
            time.sleep(0.1)
        before, began = by_name(daemon), time.monotonic()
        report = run_json(CLIENT, "swarm", daemon.address, "--clients", 4, "--seconds", MEASURED_S, "--json")
        after, elapsed = by_name(daemon), time.monotonic() - began
    heavy_hz = max(after[name]["tick"] - before[name]["tick"] for name in ("heavy-1", "heavy-2")) / elapsed
    if heavy_hz > 0.9 * TICK_RATE:
        raise Failure(f"the heavy rooms kept up {heavy_hz:.0f} Hz, so they did not overrun")
    yield Row("A light room beside two that overrun", "Hz", report["snapshot_rate_min"],
              note=f"the aim is {TICK_RATE}; 99% of gaps within {report['gap_ms']['p99']:.1f} ms, "
                   f"and the others ticked at {heavy_hz:.0f} Hz")


def cores_needed(rates: dict[str, float], rooms: int) -> float:
    """For every room to keep its pace, whether or not they did."""
    return rates["process_cpu_seconds_total"] * rooms * TICK_RATE / rates["orrery_tick"]


def bots() -> Iterator[Row]:
    """Adds rooms, most of the shortfall at a time, until they need that many cores."""
    with scratch() as folder, serve(folder / "data", "--set", "server.rooms_max=1024") as daemon:
        daemon.admin("close", "main")
        rooms, wanted, needed = 0, 4, 0.0
        while needed < BOT_CORES:
            for index in range(rooms, wanted):
                daemon.admin("create", f"bots-{index}", *BOT_ROOM)
            rooms = wanted
            time.sleep(WARM_S)
            rates = growth(daemon, MEASURED_S)
            needed = cores_needed(rates, rooms)
            wanted = rooms + max(1, round(0.75 * rooms * (BOT_CORES / needed - 1)))
    yield Row(f"Rooms of bots that need {BOT_CORES} cores: time lost", "%",
              100 * rates["orrery_lost_seconds_total"] / rooms,
              note=f"the aim is none; {rooms} rooms needed {needed:.2f} of {cores()} cores")


def steps_a_second(data: Path, *requests: dict[str, Any]) -> float:
    """Sends the requests together and awaits their replies, again and again."""
    lines = "".join(json.dumps(request) + "\n" for request in requests).encode()
    with socket.socket(socket.AF_UNIX) as control, control.makefile("rb") as replies:
        control.connect(str(data / "control.sock"))
        steps, began = 0, time.monotonic()
        while (elapsed := time.monotonic() - began) < LOCKSTEP_S:
            control.sendall(lines)
            for _ in requests:
                if not (reply := replies.readline()).startswith(b'{"ok":true'):
                    raise Failure(f"a step was answered with {reply!r}")
            steps += 1
    return steps / elapsed


def lockstep() -> Iterator[Row]:
    step = {"cmd": "step"}
    with scratch() as folder, serve(folder / "data", "--paused") as daemon:
        ship = daemon.admin("join")["id"]
        alone = steps_a_second(daemon.data, step)
        with_input = steps_a_second(daemon.data, {"cmd": "input", "ship": ship, "fire": True}, step)
    yield Row("Lockstep: a step and its reply", "a second", alone,
              note=f"the aim is 5,000; {with_input:,.0f} with an input before each")


def measure_empty(data: Path, sleep: bool) -> tuple[float, float, float]:
    """What one more empty room adds: MB, µs of CPU in each 60th of a second, and MB of log a day."""
    with serve(data, "--set", f"server.sleep_empty={json.dumps(sleep)}") as daemon:
        time.sleep(WARM_S)
        alone, resident = growth(daemon, MEASURED_S), daemon.metrics()["process_resident_memory_bytes"]
        for index in range(EMPTY_ROOMS):
            daemon.admin("create", f"empty-{index}")
        time.sleep(WARM_S)
        crowd = growth(daemon, MEASURED_S)
        memory = daemon.metrics()["process_resident_memory_bytes"] - resident
    cpu_s, log = ((crowd[name] - alone[name]) / EMPTY_ROOMS
                  for name in ("process_cpu_seconds_total", "orrery_log_bytes_total"))
    return memory / EMPTY_ROOMS / 2**20, 1e6 * cpu_s / TICK_RATE, log * DAY_S / 2**20


def empty() -> Iterator[Row]:
    with scratch() as folder:
        awake, asleep = measure_empty(folder / "awake", False), measure_empty(folder / "asleep", True)
    yield Row("An empty room: memory", "MB", awake[0], note=f"the aim is 0.5; {asleep[0]:.2f} asleep")
    yield Row("An empty room: CPU asleep", "µs a tick", asleep[1], note=f"the aim is none; {awake[1]:.0f} awake")
    yield Row("An empty room: log asleep", "MB a day", asleep[2],
              note=f"the aim is none; {awake[2]:.0f} awake, most of it keyframes")

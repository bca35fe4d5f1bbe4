"""A running `orrery serve`, measured from outside."""

import http.client
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .programs import CLIENT, ORRERY, Failure, Json, finish, run_json, started

START_TIMEOUT_S = 60
WATCHED_TICKS = 90


@dataclass
class Second:
    """The first two are for one snapshot to one client."""

    cpu_us: float
    bytes: float
    resident_mb: float
    snapshots: float


class Daemon:
    def __init__(self, data: Path) -> None:
        self.data = data
        status = self.admin("status")
        self.address: str = status["listen"]
        self.http_address: str = status["http"]
        self.metrics_address: str = status["metrics"]

    def admin(self, *words: object) -> Json:
        return run_json(ORRERY, "ctl", "--data", self.data, "--json", *words)

    def metrics(self) -> dict[str, float]:
        """Each summed over its labels."""
        with closing(http.client.HTTPConnection(self.metrics_address, timeout=START_TIMEOUT_S)) as connection:
            connection.request("GET", "/metrics")
            lines = connection.getresponse().read().decode().splitlines()
        totals: dict[str, float] = defaultdict(float)
        for series, value in (line.rsplit(" ", 1) for line in lines if not line.startswith("#")):
            totals[series.partition("{")[0]] += float(value)
        return totals

    def await_clients(self, count: int) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while (now := self.metrics())["orrery_players"] + now["orrery_spectators"] < count:
            if time.monotonic() > deadline:
                raise Failure(f"{count} clients did not join within {START_TIMEOUT_S} s")
            time.sleep(0.1)

    def measure(self, seconds: int) -> Iterator[Second]:
        before = self.metrics()
        for _ in range(seconds):
            time.sleep(1)
            after = self.metrics()
            cpu_s, sent, snapshots = (after[name] - before[name] for name in (
                "process_cpu_seconds_total", "orrery_sent_bytes_total", "orrery_snapshots_sent_total"))
            if snapshots == 0:
                raise Failure("the server sent no snapshots for a second")
            resident_mb = after["process_resident_memory_bytes"] / 2**20
            yield Second(1e6 * cpu_s / snapshots, sent / snapshots, resident_mb, snapshots)
            before = after

    def watch(self, *ships: int) -> list[Json]:
        """The view from each ship, as a client holds it after many snapshots of changes."""
        with ExitStack() as stack:
            paths = [self.data / f"view-{ship}.jsonl" for ship in ships]
            watchers = [
                stack.enter_context(started(CLIENT, "watch", self.address, "--follow", ship, "--ticks", WATCHED_TICKS,
                                            stdout=stack.enter_context(path.open("w"))))
                for ship, path in zip(ships, paths)]
            for watcher in watchers:
                finish(watcher)
        return [json.loads(path.read_text().splitlines()[-1]) for path in paths]


@contextmanager
def serve(data: Path, *options: object) -> Iterator[Daemon]:
    messages = data.with_suffix(".txt")
    with messages.open("w") as stderr, started(ORRERY, "serve", "--data", data, "--listen", "127.0.0.1:0", "--http",
                                               "127.0.0.1:0", "--metrics", "127.0.0.1:0",
                                               "--set", "server.sleep_empty=false", *options,
                                               stderr=stderr) as process:
        deadline = time.monotonic() + START_TIMEOUT_S
        while "is listening" not in messages.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise Failure(f"the server did not start\n{messages.read_text()}")
            time.sleep(0.02)
        yield Daemon(data)

"""Builds the programs, and runs them so that none outlives the benchmark."""

import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

Json = dict[str, Any]
Process = subprocess.Popen[str]

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
ORRERY = BUILD / "server/orrery"
CLIENT = BUILD / "client/orrery-client"
CORE_WASM = BUILD / "client/web/lib/core.wasm"
BENCH_SIM = BUILD / "tests/bench/bench-sim"
BENCH_CHASERS = BUILD / "tests/bench/bench-chasers"
BENCH_PREDICT = BUILD / "tests/bench/bench-predict"
BENCH_WRITE = BUILD / "tests/bench/bench-write"
BENCH_READ = BUILD / "tests/bench/bench-read"
TIMEOUT_S = 900


class Failure(Exception):
    """Something did not run."""


def say(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="orrery-bench-") as folder:
        yield Path(folder)


@contextmanager
def started(*command: object, stdin: int | None = None, stdout: int | IO[Any] = subprocess.PIPE,
            stderr: int | IO[Any] = subprocess.PIPE) -> Iterator[Process]:
    try:
        process = subprocess.Popen([str(word) for word in command], stdin=stdin, stdout=stdout, stderr=stderr,
                                   encoding="utf-8")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    with process:
        try:
            yield process
        finally:
            process.terminate()


def finish(process: Process, allowed: tuple[int, ...] = (0,)) -> str:
    """Waits for the end, and returns what it printed."""
    try:
        printed, complaints = process.communicate(timeout=TIMEOUT_S)
    except subprocess.TimeoutExpired as error:
        raise Failure(str(error)) from error
    if process.returncode not in allowed:
        raise Failure(f"{process.args!r} exited with {process.returncode}\n{complaints or ''}".strip())
    return printed


def run(*command: object, allowed: tuple[int, ...] = (0,)) -> str:
    with started(*command) as process:
        return finish(process, allowed)


def run_aloud(*command: object) -> None:
    with started(*command, stdout=sys.stderr, stderr=sys.stderr) as process:
        finish(process)


def run_json(*command: object, allowed: tuple[int, ...] = (0,)) -> Json:
    printed = run(*command, allowed=allowed)
    try:
        result: Json = json.loads(printed)
    except ValueError as error:
        raise Failure(f"{command[0]} printed {printed[:200]!r}, which is not JSON") from error
    return result


def build() -> None:
    if not (BUILD / "build.ninja").exists():
        run_aloud("meson", "setup", BUILD, ROOT)
    wanted = (ORRERY, CLIENT, BENCH_SIM, BENCH_CHASERS, BENCH_PREDICT, BENCH_WRITE, BENCH_READ)
    run_aloud("ninja", "-C", BUILD, *(path.relative_to(BUILD) for path in wanted))


def cores() -> int:
    return len(os.sched_getaffinity(0))


def introspect(subject: str) -> Any:
    return json.loads(run("meson", "introspect", BUILD, f"--{subject}"))


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    driver = next(target for target in introspect("targets") if target["filename"] == [str(ORRERY)])
    compiler = run(*driver["target_sources"][0]["compiler"], "--version").splitlines()[0]
    options = {row["name"]: row["value"] for row in introspect("buildoptions")}
    sanitizers = "" if options["b_sanitize"] in ("none", []) else " with sanitizers"
    return (f"{model[1] if model else platform.machine()}, {cores()} cores, Linux {platform.release().split('-')[0]}; "
            f"{compiler} at -O{options['optimization']}{sanitizers}.")

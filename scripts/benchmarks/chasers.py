"""A horde in the open, beside an earlier release. Both sides are tests/bench/chasers.c, and they take turns."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from subprocess import PIPE

from . import release
from .programs import BENCH_CHASERS, ROOT, Failure, Process, run, started
from .table import Row

TARGETS = {10_000: 1.6, 100_000: 2}
TURNS = 7


def built_on_release() -> Path:
    libraries = [release.built(target) for target in ("sim/liborrery-sim.a", "base/libbase.a")]
    program = release.TREE / "build/bench-chasers"
    run("cc", "-std=c11", "-D_GNU_SOURCE", "-O3", "-I", release.TREE, "-I", ROOT, ROOT / "tests/bench/chasers.c",
        release.TREE / "tests/bench/harness.c", *libraries, "-lchipmunk", "-lxxhash", "-lm", "-o", program)
    return program


def turn(side: Process) -> tuple[float, str]:
    """The time of a tick, and the hash of the actors."""
    assert side.stdin and side.stdout
    print(file=side.stdin, flush=True)
    words = side.stdout.readline().split()
    if len(words) != 2:
        raise Failure(f"{side.args!r} gave no time")
    return float(words[0]), words[1]


def rows() -> Iterator[Row]:
    baseline = built_on_release()
    for count, target in TARGETS.items():
        with (started(BENCH_CHASERS, count, stdin=PIPE, stderr=2) as ours,
              started(baseline, count, stdin=PIPE, stderr=2) as theirs):
            # The first turn waits for the horde to gather, so it overlaps the other side's gathering.
            turns = [(*turn(ours), *turn(theirs)) for _ in range(1 + TURNS)]
        our_us, our_hashes, their_us, their_hashes = zip(*turns[1:])
        yield Row(f"{count:,} chasers in the open", "µs a tick", median(our_us), release.NAME, median(their_us), target,
                  our_hashes == their_hashes)

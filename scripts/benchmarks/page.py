"""What the page costs a player's computer. tests/bench/page.mjs plays it in Chromium."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from . import peers, release
from .programs import ORRERY, ROOT, Failure, run_aloud, run_json
from .table import Row

ENEMIES = 500
SECONDS = 6
ROUNDS = 3


def install() -> Path:
    """Returns Node."""
    if "CHROMIUM" not in os.environ and not shutil.which("chromium"):
        run_aloud(ROOT / "scripts/setup", "browser")
    if not (shutil.which("node") and shutil.which("npm")):
        run_aloud(ROOT / "scripts/setup", "node")
    node = Path(shutil.which("node") or "node")
    peers.install_packages(node, ROOT / "tests/client/web")
    return node


def frame_ms(node: Path, server: Path, *words: str) -> float:
    result = run_json("env", f"ORRERY={server}", node, ROOT / "tests/bench/page.mjs", ENEMIES, SECONDS, *words)
    if result["in_view"] < ENEMIES:
        raise Failure(f"only {result['in_view']} of {ENEMIES} enemies stayed in the window")
    return float(result["cpu_ms"] / result["frames"])


def rows() -> Iterator[Row]:
    node, released = install(), release.built("server/orrery")
    turns = [(frame_ms(node, ORRERY), frame_ms(node, released), frame_ms(node, ORRERY, "art")) for _ in range(ROUNDS)]
    ours, theirs, with_art = zip(*turns)
    yield Row(f"The page's CPU for a frame with {ENEMIES} enemies", "ms", median(ours), release.NAME, median(theirs), 1)
    yield Row(f"The same with {ENEMIES} sprites on a tile map", "ms", median(with_art), "shapes", median(ours), 1 / 1.2)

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


def frame_ms(node: Path, server: Path) -> float:
    result = run_json("env", f"ORRERY={server}", node, ROOT / "tests/bench/page.mjs", ENEMIES, SECONDS)
    if result["in_view"] < ENEMIES:
        raise Failure(f"only {result['in_view']} of {ENEMIES} enemies stayed in the window")
    return float(result["cpu_ms"] / result["frames"])


def rows() -> Iterator[Row]:
    node, servers = install(), (ORRERY, release.built("server/orrery"))
    ours, theirs = zip(*([frame_ms(node, server) for server in servers] for _ in range(ROUNDS)))
    yield Row(f"The page's CPU for a frame with {ENEMIES} enemies", "ms", median(ours), release.NAME, median(theirs), 1)

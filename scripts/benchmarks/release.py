"""An earlier release, built from git, for the rows that are measured beside it."""

import shutil
from functools import cache
from pathlib import Path

from .programs import BUILD, ROOT, Failure, run, run_aloud, say

COMMIT = "fb955cf"
NAME = f"Release {COMMIT}"
TREE = BUILD / f"release-{COMMIT}"


def unpack() -> None:
    if not run("git", "-C", ROOT, "rev-parse", "--verify", "--quiet", f"{COMMIT}^{{commit}}", allowed=(0, 1, 128)):
        raise Failure(f"this copy lacks commit {COMMIT}; use a whole clone")
    draft = TREE.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    run("git", "-C", ROOT, "archive", "--output", draft / "source.tar", COMMIT)
    run("tar", "-xf", draft / "source.tar", "-C", draft)
    draft.rename(TREE)


@cache
def built(target: str) -> Path:
    """One of its programs, such as "server/orrery", built with its own defaults."""
    if not TREE.exists():
        unpack()
    if not (TREE / "build" / target).exists():
        say(f"building {target} of release {COMMIT}")
        run_aloud(TREE / "scripts/setup", "build")
        run_aloud(TREE / "scripts/build", "build", target)
    return TREE / "build" / target

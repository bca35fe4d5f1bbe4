"""Installs and runs the harnesses in tests/bench/peers."""

import filecmp
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .programs import BUILD, ROOT, Failure, Json, run, run_aloud, run_json, say

FOLDER = ROOT / "tests/bench/peers"
NODE_MAJOR = 22
OWN_NODE = BUILD / f"node{NODE_MAJOR}"


@dataclass
class Node:
    program: Path

    def measure(self, harness: str, *arguments: object) -> Json:
        return run_json(self.program, FOLDER / harness, *arguments)


def find_node() -> Path:
    for found in (shutil.which("node"), shutil.which(OWN_NODE / "bin/node")):
        if found and int(run(found, "--version").lstrip("v").split(".")[0]) >= NODE_MAJOR:
            return Path(found)
    if not shutil.which("micromamba"):
        raise Failure(f"--peers needs Node {NODE_MAJOR} or later, with npm. Put that on the PATH, or else micromamba, "
                      f"which will install it in {OWN_NODE}.")
    say(f"installing Node {NODE_MAJOR} in {OWN_NODE}")
    run_aloud("micromamba", "create", "--yes", "--quiet", "--prefix", OWN_NODE, "--channel", "conda-forge",
              f"nodejs={NODE_MAJOR}")
    return OWN_NODE / "bin/node"


def install_packages(node: Path, folder: Path) -> None:
    wanted, installed = folder / "package-lock.json", folder / "node_modules/.installed-lock.json"
    if not installed.exists() or not filecmp.cmp(wanted, installed, shallow=False):
        run_aloud("env", f"PATH={node.parent}{os.pathsep}{os.environ['PATH']}",
                  "npm", "--prefix", folder, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        shutil.copy(wanted, installed)


def install() -> Node:
    node = find_node()
    install_packages(node, FOLDER)
    return Node(node)

"""Follows docs/tutorial.md in an empty folder, and checks that each command prints what the page shows.

A `lua FILE` block quotes that file, a `diff FILE` block edits it, and a `jsonc FILE` block is saved as it. In a
`console` block, a line that starts with `$ ` is a command, and the lines below it are all of its output, where `…`
stands for anything. `echo $?` gives the exit code of the command before it; every other command must succeed. A server
is started on free ports, and with a data folder of its own.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/tutorial.md"
BLOCK = re.compile(r"^```((?:lua|diff|jsonc) \S+|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TIMEOUT_S = 300


class Terminal:
    def __init__(self, cleanup: ExitStack) -> None:
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="orrery-tutorial-")))
        self.environment = {**os.environ, "XDG_STATE_HOME": str(self.folder / "state"),
                            "PATH": f"{ROOT / 'build/server'}{os.pathsep}{os.environ['PATH']}"}
        self.code = 0

    def run(self, command: str) -> str:
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=self.folder, env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=TIMEOUT_S)
        self.code = done.returncode
        return done.stdout

    def serve(self, command: str) -> str:
        """Returns what it has printed by the time that it answers."""
        messages = self.folder / "messages"
        words = [*command.split(), "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        with messages.open("w") as file:
            server = subprocess.Popen(words, cwd=self.folder, env=self.environment, stdout=file, stderr=file)
        self.cleanup.enter_context(server)
        self.cleanup.callback(server.terminate)
        deadline = time.monotonic() + TIMEOUT_S
        self.run("orrery ctl status")
        while self.code != 0 and server.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
            self.run("orrery ctl status")
        return messages.read_text()

    def type(self, command: str) -> str:
        if command == "echo $?":
            code, self.code = self.code, 0
            return f"{code}\n"
        if command.startswith("cd "):
            self.folder /= command.removeprefix("cd ")
            return ""
        return self.serve(command.removesuffix("&")) if command.endswith("&") else self.run(command)


def follow(language: str, path: Path, block: str) -> None:
    if language == "jsonc":
        path.write_text(block)
        return
    old = new = block
    if language == "diff":
        old, new = (re.sub(r"(?m)^[-+ ]", "", re.sub(rf"(?m)^[{sign}].*\n", "", block)) for sign in "+-")
    text = path.read_text()
    if text.count(old) != 1:
        sys.exit(f"FAIL  {path.name} should have this once:\n{old}")
    path.write_text(text.replace(old, new))


def shows(shown: str, printed: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.DOTALL) is not None


def renewed(shown: str, printed: str) -> str:
    """The new output, but with the page's own lines where they still hold, so that each `…` stays."""
    kept = shown.splitlines(keepends=True)
    return "".join(next((old for old in kept if shows(old, new)), new) for new in printed.splitlines(keepends=True))


def differences(page: str, terminal: Terminal) -> Iterator[tuple[re.Match[str], str]]:
    """Each command whose output is not as shown, with what it is."""
    for block in BLOCK.finditer(page):
        if block[1] != "console":
            language, name = block[1].split()
            follow(language, terminal.folder / name, block[2])
            continue
        for command in COMMAND.finditer(page, *block.span(2)):
            printed = terminal.type(command[1])
            if terminal.code != 0 and not page.startswith("$ echo $?\n", command.end()):
                sys.exit(f"FAIL  {command[1]}: exit code {terminal.code}\n{printed}")
            if shows(command[2], printed):
                print(f"ok    {command[1]}")
            else:
                yield command, printed


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test-tutorial", description=__doc__)
    parser.add_argument("--update", action="store_true", help="write the new output into the page, to be reviewed")
    update = parser.parse_args().update
    page = PAGE.read_text(encoding="utf-8")
    with ExitStack() as cleanup:
        found = list(differences(page, Terminal(cleanup)))
    for command, printed in found:
        line = page.count("\n", 0, command.start()) + 1
        print(f"FAIL  docs/tutorial.md:{line}: {command[1]}\nThe page shows:\n{command[2]}It printed:\n{printed}")
    if update:
        for command, printed in reversed(found):
            page = page[:command.start(2)] + renewed(command[2], printed) + page[command.end(2):]
        PAGE.write_text(page, encoding="utf-8")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

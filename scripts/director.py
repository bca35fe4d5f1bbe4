#!/usr/bin/env python3
"""Directs a match through the control socket: waves of rocks, an upgrade at every level, then a sealed-arena fight.

Everything that it does is a logged command, so the match replays without it. See docs/control.md.
"""

import argparse
import json
import math
import os
import random
import socket
import sys
import time
from collections import Counter, deque
from pathlib import Path
from typing import Any

Message = dict[str, Any]
UPGRADES = ("fire_rate", "magnet", "damage", "speed", "xp_gain")


class Refused(Exception):
    """The server did not accept a request."""


class Room:
    """One connection. Replies come in order, with events between them."""

    def __init__(self, data: Path, name: str) -> None:
        self.name = name
        self.events: deque[Message] = deque()
        connection = socket.socket(socket.AF_UNIX)
        # A socket's address holds only about a hundred bytes, so reach the folder through a descriptor.
        folder = os.open(os.path.expanduser(data), os.O_PATH)
        connection.connect(f"/proc/self/fd/{folder}/control.sock")
        os.close(folder)
        self.lines = connection.makefile("rw", encoding="utf-8")

    def ask(self, cmd: str, **fields: object) -> Message:
        print(json.dumps({"cmd": cmd, "room": self.name, **fields}), file=self.lines, flush=True)
        for line in self.lines:
            message: Message = json.loads(line)
            if "event" in message:
                self.events.append(message)
            elif message["ok"]:
                return message
            else:
                raise Refused(message["error"])
        raise ConnectionError("the server has stopped")


class Director:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.config = room.ask("config")["config"]
        self.kills: Counter[int] = Counter()
        room.ask("subscribe", events=["level_up", "death"])

    def announce(self, text: str) -> None:
        print(text, flush=True)
        self.room.ask("message", text=text)

    def upgrade(self, ship: int, level: int) -> None:
        rank, choice = divmod(level - 1, len(UPGRADES))
        try:
            self.room.ask("set_ship", ship=ship, **{UPGRADES[choice]: 1.25 + 0.25 * rank})
            self.room.ask("message", ship=ship, text=f"Level {level}: better {UPGRADES[choice]}")
        except Refused:
            pass  # The ship has left, or it is a bot and has nobody to tell.

    def play(self, seconds: float) -> None:
        """Reacts to events until this much game time has passed, so pausing the room pauses the director."""
        end = self.room.ask("players")["tick"] + seconds * self.config["world"]["tick_rate"]
        while self.room.ask("players")["tick"] < end:
            while self.room.events:
                event = self.room.events.popleft()
                if event["event"] == "level_up":
                    self.upgrade(event["ship"], event["level"])
                elif event["event"] == "death" and event["killer"]:
                    self.kills[event["killer"]] += 1
            time.sleep(0.05)

    def wave(self, number: int, seconds: float) -> None:
        """Sends rocks in on every ship, each with a prize for staying where it is."""
        self.announce(f"Wave {number}")
        for player in self.room.ask("players")["players"]:
            x, y, speed = player["x"], player["y"], 60 + 20 * number
            self.room.ask("spawn_orb", x=x, y=y, amount=50 * number)
            for _ in range(2 + number):
                angle = random.uniform(0, math.tau)
                dx, dy = math.cos(angle), math.sin(angle)
                self.room.ask("spawn_asteroid", x=x + 900 * dx, y=y + 900 * dy, vx=-speed * dx, vy=-speed * dy, wz=1)
        self.play(seconds)

    def fight(self, seconds: float) -> None:
        self.announce("The arena is sealed: fight!")
        self.kills.clear()
        self.room.ask("seal_arena", half=700)
        self.room.ask("set", key="ship.pvp", value=True)
        self.play(seconds)
        self.room.ask("set", key="ship.pvp", value=self.config["ship"]["pvp"])
        self.room.ask("clear_walls")
        names = {player["ship"]: player["name"] for player in self.room.ask("players")["players"]}
        tally = ", ".join(f"{names[ship]} {kills}" for ship, kills in self.kills.most_common(5) if ship in names)
        self.announce(f"The arena is open. Kills: {tally or 'none'}")


def main() -> None:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        state = Path("~/.local/state")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=state / "orrery", help="the server's data folder")
    parser.add_argument("--room", default="", help="the room to direct, if not the default one")
    parser.add_argument("--waves", type=int, default=3)
    parser.add_argument("--wave-seconds", type=float, default=30)
    parser.add_argument("--fight-seconds", type=float, default=60)
    options = parser.parse_args()
    try:
        director = Director(Room(options.data, options.room))
        for number in range(1, options.waves + 1):
            director.wave(number, options.wave_seconds)
        director.fight(options.fight_seconds)
    except (OSError, Refused) as error:
        sys.exit(f"director: {options.data}: {error}")


if __name__ == "__main__":
    main()

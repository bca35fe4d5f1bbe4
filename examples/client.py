#!/usr/bin/env python3
"""A whole Orrery client on the stock msgpack package: it joins, decodes snapshots, and flies to orbs.

Usage: client.py [HOST:PORT]. docs/protocol.md explains every message.
"""
import math
import socket
import sys
from typing import Any, BinaryIO, Iterator

import msgpack  # type: ignore[import]

ERROR, HELLO, WELCOME, INPUT, SNAPSHOT, RESET, ANSWER, RECEIPT = 0, 1, 2, 3, 4, 8, 12, 15
Fields = dict[str, Any]


def messages(stream: BinaryIO) -> Iterator[list[Any]]:
    while (size := int.from_bytes(stream.read(4), "big")) and len(body := stream.read(size)) == size:
        yield msgpack.unpackb(body)


def send(connection: socket.socket, message: list[Any]) -> None:
    body = msgpack.packb(message)
    connection.sendall(len(body).to_bytes(4, "big") + body)


def decode(layout: list[tuple[str, float]], items: list[Any]) -> Fields:
    """Names a record's items and scales its numbers; lists stay as sent. Zeros at the end are left out."""
    return {name: item / scale if isinstance(item, int) and scale != 1 else item
            for (name, scale), item in zip(layout, items + [0] * len(layout))}


class View:
    """What the server has told us so far. Entities are kept by handle."""

    def __init__(self, welcome: Fields) -> None:
        self.welcome = welcome
        self.tick: int = welcome["tick"]
        self.entities: dict[int, Fields] = {}
        self.state: Fields = {"ring": [0, 0, 0], "hud": []}

    def apply(self, snapshot: list[Any]) -> None:
        self.tick, _seq, gone, entered, moved, changed, _events, _bursts, state = snapshot[1:10]
        for handle in gone:
            del self.entities[handle]
        for handle, kind, entity_id, motion, status, *_ in entered:
            layouts = self.welcome["kinds"][kind]
            self.entities[handle] = {"kind": layouts["name"], "id": entity_id, "layouts": layouts}
            moved.append([handle, *motion])
            changed.append([handle, *status])
        for handle, age, *motion in moved:
            entity = self.entities[handle]
            entity.update(decode(entity["layouts"]["motion"], motion), since=self.tick - age)
        for handle, *status in changed:
            entity = self.entities[handle]
            entity.update(decode(entity["layouts"]["status"], status))
        self.state.update(state)

    def place(self, entity: Fields) -> tuple[float, float]:
        """Where an entity is now: its record moved on in a straight line, or a roid carried by the ring."""
        if entity["kind"] == "roid":
            since, offset, speed = self.state["ring"]
            x = entity["x"] + offset + speed * (self.tick - since) / self.welcome["tick_rate"]
            return x % self.welcome["tunables"]["world.width"], entity["y"]
        seconds = (self.tick - entity["since"]) / self.welcome["tick_rate"]
        return entity["x"] + entity.get("vx", 0) * seconds, entity["y"] + entity.get("vy", 0) * seconds

    def bearing(self, kinds: set[str], here: tuple[float, float]) -> float:
        """The direction of the nearest entity of some kinds; with none in view, one that slowly turns."""
        places = [self.place(entity) for entity in self.entities.values() if entity["kind"] in kinds]
        if not places:
            return self.tick / 100
        x, y = min(places, key=lambda place: math.dist(place, here))
        return math.atan2(y - here[1], x - here[0])


def fly(connection: socket.socket, view: View, seq: int) -> None:
    """Heads for the nearest orb, firing at the nearest rock or actor."""
    for ship in view.entities.values():
        if ship["kind"] == "ship" and ship["id"] == view.welcome["ship"]:
            here = view.place(ship)
            course, aim = view.bearing({"orb"}, here), view.bearing({"asteroid", "actor"}, here)
            move_x, move_y = round(127 * math.cos(course)), round(127 * math.sin(course))
            send(connection, [INPUT, seq, move_x, move_y, round(aim / math.tau * 65536) % 65536, 1])
            xp = decode(view.welcome["hud"], view.state["hud"])["xp"]
            print(f"tick {view.tick}: at {here[0]:.0f}, {here[1]:.0f} with {xp} XP", flush=True)


def play(connection: socket.socket) -> None:
    send(connection, [HELLO, {"protocol": 1, "name": "python", "snapshot_rate": 20}])
    send(connection, [RECEIPT, 0])
    for seq, message in enumerate(messages(connection.makefile("rb"))):
        if message[0] == ERROR and message[1]["fatal"]:
            sys.exit(message[1]["message"])
        elif message[0] == WELCOME:
            view = View(message[1])
        elif message[0] == RECEIPT:
            send(connection, message)
        elif message[0] == RESET:
            view = View(view.welcome)
        elif message[0] == SNAPSHOT:
            view.apply(message)
            fly(connection, view, seq)
            if question := message[9].get("question"):
                send(connection, [ANSWER, {"question": question[0], "key": question[1], "choice": 1}])
    sys.exit("the server closed the connection")


if __name__ == "__main__":
    host, _, port = (sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7777").rpartition(":")
    with socket.create_connection((host.strip("[]"), int(port))) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        play(server)

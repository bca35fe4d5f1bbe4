"""Decodes examples/stream.bin with the Python example, and compares it with the JSON that the C mirror made."""
import json
import math
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[3] / "examples"
PLURALS = {"ship": "ships", "orb": "orbs", "asteroid": "asteroids", "bullet": "bullets", "roid": "roids"}


def compare(view, line):
    assert view.tick == line["tick"]
    lists = {kind["name"]: line[PLURALS.get(kind["name"], kind["name"])] for kind in view.welcome["kinds"]}
    assert len(view.entities) == sum(map(len, lists.values()))
    for kind, rows in lists.items():
        for row in rows:
            entity = view.entities[row["handle"]]
            assert (entity["kind"], entity["id"]) == (kind, row["id"]), row
            assert math.dist(view.place(entity), (row["x"], row["y"])) < 1e-3, row
            for name, _ in entity["layouts"]["status"]:
                if not isinstance(row[name], list):
                    assert entity[name] == row[name], (name, row)
    return {kind for kind, rows in lists.items() if rows}


def main():
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(EXAMPLES))
    import client

    lines = [json.loads(line) for line in (EXAMPLES / "stream.jsonl").read_text("utf-8").splitlines()]
    kinds = set()
    with open(EXAMPLES / "stream.bin", "rb") as stream:
        for message in client.messages(stream):
            if message[0] == client.WELCOME:
                view = client.View(message[1])
            elif message[0] == client.SNAPSHOT:
                view.apply(message)
                kinds |= compare(view, lines.pop(0))
    assert not lines
    print(len(kinds), "kinds agree")


main()

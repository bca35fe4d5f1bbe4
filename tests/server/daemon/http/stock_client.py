"""Talks to the server at argv[1] with Python's usual libraries, and prints what it sees."""

import asyncio
import http.client
import sys

import msgpack
import websockets


def fetch_twice(address):
    connection = http.client.HTTPConnection(address)
    ports = set()
    for method in ("GET", "HEAD", "GET"):
        connection.request(method, "/healthz")
        ports.add(connection.sock.getsockname())
        print(method, connection.getresponse().read())
    print("connections", len(ports))


async def play(address):
    hello = msgpack.packb([1, {"protocol": 1, "spectate": True}])
    # It offers compression unless told not to.
    async with websockets.connect(f"ws://{address}/ws", subprotocols=["chat", "binary"], max_queue=None) as socket:
        await socket.send([hello[:3], hello[3:]])
        print("message", msgpack.unpackb(await socket.recv())[0], socket.subprotocol, socket.extensions)
        await (await socket.ping(b"there?"))
        await socket.close(4001)
    print("closed", socket.close_code)


fetch_twice(sys.argv[1])
asyncio.run(play(sys.argv[1]))

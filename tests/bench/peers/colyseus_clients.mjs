// The clients of colyseus.mjs, in a process of their own. All receive; the first and the last also decode.
import { once } from 'node:events';

import { Client } from '@colyseus/sdk';

import { describe, SHIPS } from './colyseus_scene.mjs';

process.on('disconnect', () => process.exit());

const rooms = [];
for (let index = 0; index < SHIPS; index++) {
  const room = await new Client(`ws://127.0.0.1:${process.argv[2]}`).joinOrCreate('scene');
  room.reconnection.enabled = false;
  if (index > 0 && index < SHIPS - 1) room.serializer.patch = () => {};
  rooms.push(room);
}

// A reply follows all that was sent before it on that connection.
const caughtUp = (room) => new Promise((resolve) => room.ping(resolve));

await Promise.all(rooms.map(caughtUp));
process.send('joined');
await once(process, 'message');
const decoding = [rooms[0], rooms.at(-1)];
await Promise.all(decoding.map(caughtUp));
process.send(decoding.map((room) => describe(room.state.entities)));

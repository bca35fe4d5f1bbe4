// Small server messages for unit tests, and a client that has been told them.
import { decode, encode } from '@msgpack/msgpack';

import { Client } from '../../../../client/web/lib/index.js';

const layout = (names) => names.split(' ').map((name) => [name, 1]);

export const [SHIP, ORB] = [0, 1];
export const [PICKUP, DEATH, COMPRESS] = [0, 1, 2];

export const welcome = {
  room: 'main',
  ship: 1,
  token: 'first',
  tick: 0,
  tick_rate: 60,
  events: [
    { name: 'pickup', fields: layout('ship xp') },
    { name: 'death', fields: layout('ship cause killer x y') },
    { name: 'compress', fields: layout('ship amount roids x y') },
  ],
  tunables: { 'world.width': 1000 },
};

export function snapshot(tick, parts = {}) {
  const { gone = [], entered = [], moved = [], changed = [], events = [], bursts = [], state = {} } = parts;
  return [4, tick, 0, gone, entered, moved, changed, events, bursts, state];
}

/** `sent` holds what it has sent since its welcome, and `say` gives it more messages. */
export function welcomed(hello = {}) {
  const sent = [];
  const client = new Client(hello, (bytes) => sent.push(decode(bytes)));
  const say = (...messages) => messages.every((message) => client.receive(encode(message), 0));
  client.connect();
  say([2, welcome]);
  sent.length = 0;
  return { client, sent, say };
}

/** The bodies of a stream as it goes over TCP. */
export function* framesIn(bytes) {
  for (let at = 0; at < bytes.length; at += 4 + bytes.readUInt32BE(at))
    yield bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at));
}

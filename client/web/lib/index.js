// The Orrery client library: all of a client but its socket and its screen. docs/writing-a-client.md is the guide.

import { Client } from './client.js';
import { Link } from './link.js';
import { Type } from './protocol.js';

export { Client, Link };
export { decode, encode } from './msgpack.js';
export { Button, Type } from './protocol.js';
export { FACES as ROCK_FACES, rockVertices } from './rock_mesh.js';
export { overTcp } from './tcp.js';

/**
 * @typedef {import('./mirror.js').Entity} Entity
 * @typedef {import('./mirror.js').Scene} Scene
 * @typedef {import('./protocol.js').Hello} Hello
 * @typedef {import('./protocol.js').Intent} Intent
 */

/**
 * Joins a room, and reconnects after a drop. `client` is null until the welcome, and is replaced by each later one.
 * Give it times from `performance.now() / 1000`.
 * @param {() => import('./link.js').Socket} openSocket @param {Hello} hello
 */
export function connect(openSocket, hello = {}) {
  /** @type {{client: Client | null, link: Link}} */
  const stay = {
    client: null,
    link: new Link(openSocket, hello, (message) => {
      if (message[0] === Type.WELCOME) stay.client = new Client(message[1], (reply) => stay.link.send(reply));
      else stay.client?.receive(message, performance.now() / 1000);
    }),
  };
  return stay;
}

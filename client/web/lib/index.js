// The Orrery client library: all of a client but its socket and its screen. docs/writing-a-client.md is the guide.

import { Client } from './client.js';
import { Link } from './link.js';

export { Client, Link };
export { listRooms } from './link.js';
export { Media, Picture, Shape, rockMesh } from './picture.js';
export { Button, Move } from './protocol.js';
export { overTcp } from './tcp.js';

/**
 * Joins a room, and reconnects after a drop. `client` is null until the welcome.
 * Give it times from `performance.now() / 1000`.
 * @param {() => import('./link.js').Socket} openSocket @param {import('./protocol.js').Hello} hello
 */
export function connect(openSocket, hello = {}) {
  /** @type {{client: Client | null, link: Link}} */
  const stay = { client: null, link: new Link(openSocket, hello, (client) => (stay.client = client)) };
  return stay;
}

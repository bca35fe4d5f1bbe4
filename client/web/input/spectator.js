// A spectator's camera: on a ship, or free.

import { clamp, wrap } from '../lib/maths.js';
import { Type } from '../lib/protocol.js';

const PAN_VIEWS_PER_S = 0.55;
const PICK_RADIUS = 60;

/**
 * @typedef {import('../lib/maths.js').Point} Point
 * @typedef {import('../model/session.js').Session} Session
 */

export class Spectator {
  /** Where the free camera is. It moves here first, and the stream follows. @type {Point | null} */
  place = null;
  #ship = 0;
  #send;

  /** @param {(message: unknown[]) => void} send */
  constructor(send) {
    this.#send = send;
  }

  sendCamera() {
    this.#send([Type.CAMERA, this.place ?? { follow: this.#ship }]);
  }

  /** @param {number} ship By default, the one followed last. */
  follow(ship = this.#ship) {
    this.#ship = ship;
    this.place = null;
    this.sendCamera();
  }

  /** @param {Session} session @param {1 | -1} direction */
  followNeighbour({ overview, scene }, direction) {
    const { ships } = overview.figures;
    const current = ships.includes(this.#ship) ? this.#ship : (scene?.state.follow ?? 0);
    if (ships.length > 0) this.follow(ships[wrap(ships.indexOf(current) + direction, ships.length)]);
  }

  /** Follows the ship at a place in the world, if there is one. @param {Session} session @param {Point} place */
  pick({ scene }, { x, y }) {
    const distance = (/** @type {{pose: Point}} */ { pose }) => Math.hypot(pose.x - x, pose.y - y);
    const [nearest] = (scene?.entities.ship ?? [])
      .filter((ship) => ship.status.alive)
      .sort((a, b) => distance(a) - distance(b));
    if (nearest && distance(nearest) < PICK_RADIUS) this.follow(nearest.id);
  }

  /** @param {Session} session @param {Point} place */
  lookAt({ tunables }, { x, y }) {
    this.place = { x: clamp(x, 0, tunables['world.width']), y: clamp(y, 0, tunables['world.height']) };
    this.sendCamera();
  }

  /** @param {Session} session @param {import('../lib/protocol.js').Intent} intent @param {number} elapsedS */
  pan(session, { moveX, moveY }, elapsedS) {
    const from = this.place ?? session.scene?.centre;
    if (!from || (!moveX && !moveY)) return;
    const step = PAN_VIEWS_PER_S * session.tunables['world.view_width'] * elapsedS;
    this.lookAt(session, { x: from.x + moveX * step, y: from.y + moveY * step });
  }
}

// A spectator's camera: on a ship, or free.

import { clamp, wrap } from '../model/maths.js';

const PAN_VIEWS_PER_S = 0.55;
const PICK_RADIUS = 60;

/**
 * @typedef {import('../model/maths.js').Point} Point
 * @typedef {import('../lib/scene.js').Scene} Scene
 */

export class Spectator {
  /** Where the free camera is. It moves here first, and the stream follows. @type {Point | null} */
  place = null;
  #ship = 0;
  #client;

  /** @param {import('../lib/client.js').Client} client */
  constructor(client) {
    this.#client = client;
  }

  /** @param {number} ship By default, the one followed last. */
  follow(ship = this.#ship) {
    this.#ship = ship;
    this.place = null;
    this.#client.look(ship);
  }

  /** @param {Scene} scene @param {1 | -1} direction */
  followNeighbour({ players, follow }, direction) {
    const ships = players.map(({ ship }) => ship);
    const current = ships.includes(this.#ship) ? this.#ship : follow;
    if (ships.length > 0) this.follow(ships[wrap(ships.indexOf(current) + direction, ships.length)]);
  }

  /** Follows the ship at a place in the world, if there is one. @param {Scene} scene @param {Point} place */
  pick(scene, { x, y }) {
    const distance = (/** @type {{pose: Point}} */ { pose }) => Math.hypot(pose.x - x, pose.y - y);
    const [nearest] = scene.entities.ship.filter((ship) => ship.status.alive).sort((a, b) => distance(a) - distance(b));
    if (nearest && distance(nearest) < PICK_RADIUS) this.follow(nearest.id);
  }

  /** @param {Scene} scene @param {Point} place */
  lookAt({ worldWidth, worldHeight, heldCamera }, { x, y }) {
    if (heldCamera) return;
    this.place = { x: clamp(x, 0, worldWidth), y: clamp(y, 0, worldHeight) };
    this.#client.look(this.place);
  }

  /** @param {Scene} scene @param {import('../lib/protocol.js').Intent} intent @param {number} elapsedS */
  pan(scene, { moveX, moveY }, elapsedS) {
    const from = this.place ?? scene.centre;
    if (!moveX && !moveY) return;
    const step = PAN_VIEWS_PER_S * scene.width * elapsedS;
    this.lookAt(scene, { x: from.x + moveX * step, y: from.y + moveY * step });
  }
}

// Sends a player's intent when it changes.

import { Type, inputItems } from '../net/protocol.js';

/** A moving mouse or stick changes with every frame, which on a fast screen is more than the server can use. */
const INTERVAL_MIN_S = 1 / 70;

export class Pilot {
  #seq = 0;
  /** @type {number[]} */
  #sent = [];
  #sentS = -Infinity;
  #send;

  /** @param {(message: unknown[]) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** After a welcome, the server knows nothing of what was sent. */
  forget() {
    this.#sent = [];
  }

  /** @param {import('../net/protocol.js').Intent} intent @param {number} nowS */
  steer(intent, nowS) {
    const items = inputItems(intent);
    if (items.every((item, i) => item === this.#sent[i])) return;
    // A press or a stop goes at once, as no frame may follow to send it.
    const stops = !items[0] && !items[1] && (this.#sent[0] || this.#sent[1]);
    if (items[3] === this.#sent[3] && !stops && nowS - this.#sentS < INTERVAL_MIN_S) return;
    this.#seq = (this.#seq + 1) >>> 0;
    this.#send([Type.INPUT, this.#seq, ...items]);
    this.#sent = items;
    this.#sentS = nowS;
  }
}

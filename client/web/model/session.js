// What the page remembers between a client's scenes: notices, and how the followed ship died.

import { describeEvent } from './words.js';

const NOTICES_MAX = 5;
const NOTICE_S = 6;

/** @typedef {import('../lib/scene.js').Scene} Scene */

export class Session {
  /** The last picture's. After a jump in time, the old one stays until there is a new. @type {Scene | null} */
  scene = null;
  /** @type {import('../lib/scene.js').GameEvent | null} */
  death = null;
  /** @type {{text: string, atS: number}[]} */
  notices = [];
  /** What the page itself has to say across the screen. @type {{text: string, atS: number} | null} */
  alerted = null;

  /** @param {import('../lib/client.js').Client} client One that has just been welcomed. */
  constructor(client) {
    const { room, ship } = client.status;
    this.client = client;
    this.room = room;
    this.spectating = ship === 0;
  }

  /** @param {string} text @param {number} nowS */
  alert(text, nowS) {
    this.alerted = { text, atS: nowS };
  }

  /** Moves on to the scene for this time, and says whether there is one. @param {number} nowS */
  advance(nowS) {
    this.notices = this.notices.filter((notice) => nowS < notice.atS + NOTICE_S);
    if (this.alerted && nowS >= this.alerted.atS + NOTICE_S) this.alerted = null;
    const scene = this.client.frame(nowS, { brief: true });
    if (!scene) return false;
    if (scene.resets !== this.scene?.resets) [this.death, this.notices] = [null, []];
    for (const event of scene.events) {
      if (event.name === 'death' && event.ship === scene.follow) this.death = event;
      this.#notify(describeEvent(event, scene), nowS);
    }
    for (const { text } of scene.notices) this.#notify(text, nowS);
    this.scene = scene;
    return true;
  }

  /** @param {string} text @param {number} nowS */
  #notify(text, nowS) {
    if (text) this.notices = [...this.notices, { text, atS: nowS }].slice(-NOTICES_MAX);
  }
}

// What the page remembers between a client's scenes: notices and alerts.

import { hasPanel } from './panels.js';
import { describeEvent, drainBanner } from './words.js';

const NOTICES_MAX = 5;
const NOTICE_S = 6;
const DEATH_NEWS_S = 2;

/**
 * @typedef {import('../lib/scene.js').Scene} Scene
 * @typedef {import('./words.js').Banner} Banner
 */

export class Session {
  /** The last picture's. After a jump in time, the old one stays until there is a new. @type {Scene | null} */
  scene = null;
  /** @type {{text: string, atS: number}[]} */
  notices = [];
  /** What the page itself has to say across the screen. @type {{banner: Banner, atS: number} | null} */
  alerted = null;
  /** Whether the player has been down for long enough to know it. */
  longDead = false;
  #diedS = Infinity;

  /** @param {import('../lib/client.js').Client} client One that has just been welcomed. */
  constructor(client) {
    const { room, ship } = client.status;
    this.client = client;
    this.room = room;
    this.spectating = ship === 0;
  }

  /** @param {Banner} banner @param {number} nowS */
  alert(banner, nowS) {
    this.alerted = { banner, atS: nowS };
  }

  /** Moves on to the scene for this time, and says whether there is one. @param {number} nowS */
  advance(nowS) {
    this.notices = this.notices.filter((notice) => nowS < notice.atS + NOTICE_S);
    if (this.alerted && nowS >= this.alerted.atS + NOTICE_S) this.alerted = null;
    const scene = this.client.frame(nowS, { brief: true });
    if (!scene) return false;
    if (scene.resets !== this.scene?.resets) this.notices = [];
    if (hasPanel(scene, 'feed')) for (const event of scene.events) this.#notify(describeEvent(event, scene), nowS);
    // Where there is chat, that shows what was refused.
    for (const { text, refusal } of scene.notices) if (!refusal || !scene.chat) this.#notify(text, nowS);
    const [now, before] = [scene.playback, this.scene?.playback];
    if (now.draining && (!before?.draining || now.stopsInS !== before.stopsInS)) this.alert(drainBanner(now), nowS);
    this.#diedS = scene.ownDead ? Math.min(this.#diedS, nowS) : Infinity;
    this.longDead = nowS >= this.#diedS + DEATH_NEWS_S;
    this.scene = scene;
    return true;
  }

  /** @param {string} text @param {number} nowS */
  #notify(text, nowS) {
    if (text) this.notices = [...this.notices, { text, atS: nowS }].slice(-NOTICES_MAX);
  }
}

// The library's client, with what the page adds to its scenes: effects and notices.

import { Client } from '../lib/client.js';
import { Type } from '../lib/protocol.js';
import { Effects } from './effects.js';
import { describeEvent } from './words.js';

const NOTICES_MAX = 5;
const NOTICE_S = 6;

export class Session extends Client {
  effects = new Effects();
  /** The last picture's. @type {import('../lib/mirror.js').Scene | null} */
  scene = null;
  /** How the followed ship last died. @type {import('../lib/mirror.js').GameEvent | null} */
  death = null;
  /** @type {{text: string, atS: number}[]} */
  notices = [];
  /** What the page itself has to say across the screen. @type {{text: string, atS: number} | null} */
  alerted = null;

  get hasRing() {
    return this.tunables['ring.count'] > 0 || this.overview.figures.roids > 0;
  }

  /** The share of its hull that a ship has left. @param {import('../lib/mirror.js').Entity} ship */
  healthOf({ status }) {
    return status.alive ? status.hp / (status.max_hp || this.tunables['ship.hp']) : 0;
  }

  /** Rounded up, and by the newest tick: the picture is behind the overview, and would count from one too many. */
  secondsUntil(/** @type {number} */ tick) {
    const newestTick = this.playhead.newestTick < 0 ? this.playhead.tick : this.playhead.newestTick;
    return Math.max(0, Math.ceil((tick - newestTick) / this.welcome.tick_rate));
  }

  /** @param {any[]} message @param {number} nowS */
  receive(message, nowS) {
    super.receive(message, nowS);
    const [type, body] = message;
    if (type === Type.RESET) this.#reset();
    else if (type === Type.MESSAGE) this.#notify(body, nowS);
    else if (type === Type.ERROR) this.#notify(body.message, nowS);
  }

  /** @param {string} text @param {number} nowS */
  alert(text, nowS) {
    this.alerted = { text, atS: nowS };
  }

  /** Moves on to the picture for this time. After a reset, the old one stays until there is a new. @param {number} nowS */
  advance(nowS) {
    this.notices = this.notices.filter((notice) => nowS < notice.atS + NOTICE_S);
    if (this.alerted && nowS >= this.alerted.atS + NOTICE_S) this.alerted = null;
    const scene = this.frame(nowS);
    if (!scene) return;
    const { events, bursts } = this.takeEffects(scene);
    for (const burst of bursts) this.effects.particles.launch(burst);
    for (const event of events) this.#play(event, scene, nowS);
    this.effects.expire(scene);
    this.scene = scene;
  }

  /** @param {import('../lib/mirror.js').GameEvent} event @param {import('../lib/mirror.js').Scene} scene @param {number} nowS */
  #play(event, scene, nowS) {
    const { ring_top, ring_height } = this.overview.figures;
    this.effects.add(event, scene, ring_top + ring_height / 2);
    if (event.event === 'death' && event.ship === scene.state.follow) this.death = event;
    this.#notify(describeEvent(event, this.overview), nowS);
  }

  /** @param {string} text @param {number} nowS */
  #notify(text, nowS) {
    if (text) this.notices = [...this.notices, { text, atS: nowS }].slice(-NOTICES_MAX);
  }

  #reset() {
    this.effects.clear();
    this.death = null;
    this.notices = [];
  }
}

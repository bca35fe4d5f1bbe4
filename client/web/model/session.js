// Everything that one welcome begins: the server's messages go in, and each frame's scene comes out.

import { Type } from '../net/protocol.js';
import { Effects } from './effects.js';
import { Mirror } from './mirror.js';
import { Overview } from './overview.js';
import { Playhead } from './playhead.js';
import { describeEvent } from './words.js';

const NOTICES_MAX = 5;
const NOTICE_S = 6;

export class Session {
  overview = new Overview();
  effects = new Effects();
  /** @type {import('../net/protocol.js').Playback} */
  playback = { replay: false, paused: false, speed: 1, first_tick: 0, last_tick: 0 };
  /** The last picture's. @type {import('./mirror.js').Scene | null} */
  scene = null;
  /** How the followed ship last died. @type {import('./mirror.js').GameEvent | null} */
  death = null;
  /** @type {{text: string, atS: number}[]} */
  notices = [];
  /** What the page itself has to say across the screen. @type {{text: string, atS: number} | null} */
  alerted = null;

  /** @param {import('../net/protocol.js').Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    this.tunables = { ...welcome.tunables };
    this.mirror = new Mirror(welcome);
    this.playhead = new Playhead(welcome.tick_rate);
  }

  get spectating() {
    return this.welcome.ship === 0;
  }

  get hasRing() {
    return this.tunables['ring.count'] > 0 || this.overview.figures.roids > 0;
  }

  /** The share of its hull that a ship has left. @param {import('./mirror.js').Entity} ship */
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
    const [type, body] = message;
    if (type === Type.SNAPSHOT) {
      this.mirror.apply(message);
      this.playhead.noteSnapshot(body, nowS);
    } else if (type === Type.PLAYBACK) {
      Object.assign(this.playback, body);
      this.playhead.setSpeed(this.playback.paused ? 0 : this.playback.speed);
    } else if (type === Type.RESET) this.#reset(body);
    else if (type === Type.OVERVIEW) this.overview.apply(body);
    else if (type === Type.TUNABLES) Object.assign(this.tunables, body);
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
    const scene = this.mirror.sample(this.playhead.advance(nowS), this.tunables['world.width']);
    if (!scene) return;
    const { events, bursts } = this.mirror.takeEffects(scene.tick);
    for (const burst of bursts) this.effects.particles.launch(burst);
    for (const event of events) this.#play(event, scene, nowS);
    this.effects.expire(scene);
    this.scene = scene;
  }

  /** @param {import('./mirror.js').GameEvent} event @param {import('./mirror.js').Scene} scene @param {number} nowS */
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

  /** @param {number} tick */
  #reset(tick) {
    this.mirror = new Mirror(this.welcome);
    this.overview = new Overview();
    this.playhead.reset();
    this.playhead.tick = tick;
    this.effects.clear();
    this.death = null;
    this.notices = [];
  }
}

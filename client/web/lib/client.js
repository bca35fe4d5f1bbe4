// Everything that one welcome begins: the server's messages and the time go in; scenes and inputs come out.

import { Forecast } from './forecast.js';
import { Mirror } from './mirror.js';
import { Overview } from './overview.js';
import { Playhead } from './playhead.js';
import { Predictor } from './predictor.js';
import { Type, inputItems } from './protocol.js';

export class Client {
  overview = new Overview();
  /** @type {import('./protocol.js').Playback} */
  playback = { replay: false, paused: false, speed: 1, first_tick: 0, last_tick: 0 };
  /** @type {Forecast | null} */
  #forecast = null;

  /** @param {import('./protocol.js').Welcome} welcome @param {(message: unknown[]) => void} send */
  constructor(welcome, send = () => {}) {
    this.welcome = welcome;
    this.tunables = { ...welcome.tunables };
    this.mirror = new Mirror(welcome);
    this.playhead = new Playhead(welcome.tick_rate);
    /** Its `enabled` is the switch. */
    this.predictor = new Predictor(welcome.tick_rate, send);
  }

  get spectating() {
    return this.welcome.ship === 0;
  }

  /** Takes any message that follows the welcome. @param {any[]} message @param {number} nowS */
  receive(message, nowS) {
    const [type, body] = message;
    if (type === Type.SNAPSHOT) {
      this.mirror.apply(message);
      this.playhead.noteSnapshot(body, nowS);
      this.predictor.hear(body, message[2], message[9]);
    } else if (type === Type.PLAYBACK) {
      Object.assign(this.playback, body);
      this.playhead.setSpeed(this.playback.paused ? 0 : this.playback.speed);
      this.predictor.setPaused(this.playback.paused);
    } else if (type === Type.RESET) {
      this.mirror = new Mirror(this.welcome);
      this.overview = new Overview();
      this.playhead.reset();
      this.playhead.tick = body;
      this.predictor.restart();
      this.#forecast = null;
    } else if (type === Type.OVERVIEW) this.overview.apply(body);
    else if (type === Type.TUNABLES) Object.assign(this.tunables, body);
  }

  /** Holds until the next. Call it as often as you like. @param {import('./protocol.js').Intent} intent @param {number} nowS */
  steer(intent, nowS) {
    this.predictor.wanted = inputItems(intent);
    if (!this.spectating) this.predictor.advance(nowS);
  }

  /** The scene to draw at this time; null until the first snapshot. @param {number} nowS */
  frame(nowS) {
    if (this.playhead.newestTick < 0) return null;
    const playheadTick = this.playhead.advance(nowS);
    if (!this.spectating) this.predictor.advance(nowS);
    const prediction = this.predictor.draw();
    const scene = this.mirror.sample(playheadTick, this.tunables['world.width'], prediction?.tick);
    this.#forecast = prediction && (this.#forecast ?? new Forecast(this));
    if (scene && prediction) this.#forecast?.apply(scene, prediction);
    return scene;
  }

  /** The events and bursts that a scene has reached, each only once. @param {import('./mirror.js').Scene} scene */
  takeEffects(scene) {
    return this.mirror.takeEffects(scene.tick);
  }
}

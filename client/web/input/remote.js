// Drives a served replay. Each request builds on those that are still on their way, so quick presses add up.

import { clamp } from '../lib/maths.js';
import { Type } from '../lib/protocol.js';

const SEEK_S = 5;
const SPEED_MAX = 64;

/** @typedef {{seek?: number, speed?: number, paused?: boolean, step?: number}} Request */

export class Remote {
  /** What was asked for and has yet to show. @type {Request} */
  #asked = {};
  /** The server answers each request with a playback message, and then a seek with a reset. */
  #unanswered = 0;
  #send;

  /** @param {(message: unknown[]) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Request} request */
  request(request) {
    const { step = 0, ...settings } = request;
    Object.assign(this.#asked, settings, step ? { paused: true } : {});
    if (this.#asked.seek !== undefined) this.#asked.seek += step;
    this.#unanswered++;
    this.#send([Type.PLAYBACK, request]);
  }

  /** @param {number} type Of a message from the server. */
  hear(type) {
    if (type === Type.WELCOME) this.#unanswered = 0;
    if (type === Type.PLAYBACK) this.#unanswered = Math.max(0, this.#unanswered - 1);
    if (this.#unanswered > 0) return;
    this.#asked = type === Type.RESET || type === Type.WELCOME ? {} : { seek: this.#asked.seek };
  }

  /** @param {import('./controls.js').Action} action @param {import('../model/session.js').Session} session */
  act(action, { playback, playhead, welcome }) {
    const {
      replay,
      paused,
      speed,
      first_tick,
      last_tick,
      seek: tick = playhead.tick,
    } = { ...playback, ...this.#asked };
    const seekBy = (/** @type {number} */ seconds) => ({
      seek: clamp(Math.round(tick + seconds * welcome.tick_rate), first_tick, last_tick),
    });
    /** @type {Partial<Record<typeof action, Request>>} */
    const requests = {
      pause: paused && tick >= last_tick ? { seek: first_tick, paused: false } : { paused: !paused },
      stepBack: { step: -1 },
      stepOn: { step: 1 },
      seekBack: seekBy(-SEEK_S),
      seekOn: seekBy(SEEK_S),
      slower: { speed: Math.max(1 / SPEED_MAX, speed / 2) },
      faster: { speed: Math.min(SPEED_MAX, speed * 2) },
      restart: { seek: first_tick },
    };
    const request = requests[action];
    if (replay && request) this.request(request);
  }
}

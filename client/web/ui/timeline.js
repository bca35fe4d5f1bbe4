// The controls of a served replay.

import { clamp } from '../model/maths.js';
import { clockTime } from '../model/words.js';
import { byId, setText, show, typedById } from './dom.js';

const SEEK_S = 5;
const SPEED_MAX = 64;
/** A seek makes the server simulate from a keyframe, so a drag asks for only so many. */
const DRAG_INTERVAL_MS = 150;

/** @typedef {import('../model/session.js').Session} Session */

/** The playback message that an action asks for, if any. @param {import('../input/controls.js').Action} action @param {Session} session */
export function playbackRequest(action, { playback, playhead, welcome }) {
  const { replay, paused, speed, first_tick, last_tick } = playback;
  const seekBy = (/** @type {number} */ seconds) => ({
    seek: clamp(Math.round(playhead.tick + seconds * welcome.tick_rate), first_tick, last_tick),
  });
  /** @type {Partial<Record<typeof action, object>>} */
  const requests = {
    pause: paused && playhead.tick >= last_tick ? { seek: first_tick, paused: false } : { paused: !paused },
    stepBack: { step: -1 },
    stepOn: { step: 1 },
    seekBack: seekBy(-SEEK_S),
    seekOn: seekBy(SEEK_S),
    slower: { speed: Math.max(1 / SPEED_MAX, speed / 2) },
    faster: { speed: Math.min(SPEED_MAX, speed * 2) },
    restart: { seek: first_tick },
  };
  return replay ? requests[action] : undefined;
}

export class Timeline {
  #slider = typedById('seek', HTMLInputElement);
  #dragging = false;
  #soughtMs = -Infinity;

  /** @param {(tick: number) => void} seek */
  constructor(seek) {
    const slider = this.#slider;
    slider.addEventListener('pointerdown', () => (this.#dragging = true));
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => (this.#dragging = false));
    slider.addEventListener('change', () => seek(slider.valueAsNumber));
    slider.addEventListener('input', () => {
      if (performance.now() - this.#soughtMs < DRAG_INTERVAL_MS) return;
      this.#soughtMs = performance.now();
      seek(slider.valueAsNumber);
    });
  }

  /** @param {Session} session @param {import('../model/mirror.js').Scene} scene */
  show({ playback }, scene) {
    const { replay, paused, speed, first_tick, last_tick } = playback;
    show('timeline', replay);
    if (!replay) return;
    const tick = clamp(Math.floor(scene.tick), first_tick, last_tick);
    Object.assign(this.#slider, { min: first_tick, max: last_tick }, this.#dragging ? {} : { value: tick });
    byId('pause').classList.toggle('paused', paused);
    byId('pause').ariaLabel = paused ? 'Play' : 'Pause';
    setText('speed', speed < 1 ? `×1/${Number((1 / speed).toFixed(1))}` : `×${Number(speed.toFixed(1))}`);
    setText('clock', `${clockTime(tick / scene.tickRate)} / ${clockTime(last_tick / scene.tickRate)}`);
    setText('tick', `tick ${tick}`);
  }
}

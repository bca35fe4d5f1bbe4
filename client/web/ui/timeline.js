// The controls of a served replay.

import { clamp } from '../model/maths.js';
import { clockTime } from '../model/words.js';
import { byId, setText, show, typedById } from './dom.js';

/** A seek makes the server simulate from a keyframe, so a drag asks for only so many. */
const DRAG_INTERVAL_MS = 150;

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

  /** @param {import('../lib/scene.js').Scene} scene */
  show(scene) {
    const { replay, paused, speed, firstTick, lastTick } = scene.playback;
    show('timeline', replay);
    if (!replay) return;
    const tick = clamp(Math.floor(scene.playheadTick), firstTick, lastTick);
    Object.assign(this.#slider, { min: firstTick, max: lastTick }, this.#dragging ? {} : { value: tick });
    byId('pause').classList.toggle('paused', paused);
    byId('pause').ariaLabel = paused ? 'Play' : 'Pause';
    setText('speed', speed < 1 ? `×1/${Number((1 / speed).toFixed(1))}` : `×${Number(speed.toFixed(1))}`);
    setText('clock', `${clockTime(tick / scene.tickRate)} / ${clockTime(lastTick / scene.tickRate)}`);
    setText('tick', `tick ${tick}`);
  }
}

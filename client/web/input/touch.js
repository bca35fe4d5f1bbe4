// Two sticks that appear under the thumbs: the left half of the screen moves, and the right half aims and fires.

import { Button } from '../lib/protocol.js';
import { byId, onTap } from '../ui/dom.js';

const REACH_PX = 44;
const DEAD_ZONE = 0.2;

class Stick {
  /** @type {number | null} */
  pointerId = null;
  /** At most 1 long. */
  tilt = { x: 0, y: 0 };
  #origin = { x: 0, y: 0 };
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @param {PointerEvent} event */
  grab({ pointerId, clientX, clientY }) {
    this.pointerId = pointerId;
    this.#origin = { x: clientX, y: clientY };
    this.#element.classList.add('held');
    this.#element.style.setProperty('--at-x', `${clientX}px`);
    this.#element.style.setProperty('--at-y', `${clientY}px`);
  }

  /** @param {PointerEvent} event */
  drag({ clientX, clientY }) {
    const [x, y] = [clientX - this.#origin.x, clientY - this.#origin.y];
    const length = Math.hypot(x, y);
    const scale = length < DEAD_ZONE * REACH_PX ? 0 : 1 / Math.max(REACH_PX, length);
    this.#setTilt(x * scale, y * scale);
  }

  release() {
    this.pointerId = null;
    this.#element.classList.remove('held');
    this.#setTilt(0, 0);
  }

  /** @param {number} x @param {number} y */
  #setTilt(x, y) {
    this.tilt = { x, y };
    this.#element.style.setProperty('--tilt', `${x * REACH_PX}px ${y * REACH_PX}px`);
  }
}

export class Touch {
  #move = new Stick(byId('move-stick'));
  #aim = new Stick(byId('aim-stick'));
  /** As bits: pressed since the last read, and held now. */
  #tapped = 0;
  #held = 0;

  /** @param {HTMLElement} surface */
  constructor(surface) {
    document.body.classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
    surface.addEventListener('pointerdown', (event) => this.#onDown(event));
    surface.addEventListener('pointermove', (event) => this.#stickOf(event)?.drag(event));
    surface.addEventListener('pointerup', (event) => this.#stickOf(event)?.release());
    surface.addEventListener('pointercancel', (event) => this.#stickOf(event)?.release());
    onTap(byId('compress-button'), () => (this.#tapped |= Button.COMPRESS));
    [Button.ACTION_1, Button.ACTION_2, Button.ACTION_3, Button.ACTION_4].forEach((bit, i) =>
      this.#hold(byId(`action-${i + 1}`), bit),
    );
  }

  release() {
    this.#move.release();
    this.#aim.release();
    this.#held = 0;
  }

  /** @returns {import('./controls.js').Reading} */
  read() {
    const { x, y } = this.#aim.tilt;
    const reading = {
      move: this.#move.tilt,
      aim: x || y ? Math.atan2(y, x) : null,
      buttons: this.#tapped | this.#held | (this.#aim.pointerId === null ? 0 : Button.FIRE),
    };
    this.#tapped = 0;
    return reading;
  }

  /** @param {HTMLElement} element @param {number} bit */
  #hold(element, bit) {
    element.addEventListener('pointerdown', () => {
      this.#held |= bit;
      this.#tapped |= bit;
    });
    element.addEventListener('pointerleave', () => (this.#held &= ~bit));
  }

  /** @param {PointerEvent} event */
  #stickOf(event) {
    return [this.#move, this.#aim].find((stick) => stick.pointerId === event.pointerId);
  }

  /** @param {PointerEvent} event */
  #onDown(event) {
    document.body.classList.toggle('touch', event.pointerType !== 'mouse');
    if (event.pointerType === 'mouse') return;
    const stick = event.clientX < innerWidth / 2 ? this.#move : this.#aim;
    if (stick.pointerId === null) stick.grab(event);
    if (stick === this.#aim) this.#tapped |= Button.FIRE;
  }
}

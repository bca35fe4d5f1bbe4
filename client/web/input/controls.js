// Keyboard, mouse, touch and gamepad as one intent.

import { Desk } from './desk.js';
import { Gamepads } from './gamepad.js';
import { Touch } from './touch.js';

/**
 * @typedef {'scores' | 'help' | 'debug' | 'menu' | 'previous' | 'next' | 'follow' | 'pause' | 'stepBack' | 'stepOn' |
 *   'seekBack' | 'seekOn' | 'slower' | 'faster' | 'restart' | 'predict' | 'markPrevious' | 'markNext' | 'takeMarked' |
 *   'chat' | 'teamChat' | 'mute' | `choose${number}`} Action
 * @typedef {{move: import('../model/maths.js').Point, aim: number | null, buttons: number}} Reading
 */

export class Controls {
  #desk;
  #touch;
  #gamepads;
  #aim = 0;

  /** @param {HTMLElement} surface @param {(action: Action) => void} act */
  constructor(surface, act) {
    this.#desk = new Desk(surface, act);
    this.#touch = new Touch(surface);
    this.#gamepads = new Gamepads(act);
  }

  /** @param {boolean} captured Whether keys play the game, or work the page. */
  capture(captured) {
    if (!captured) this.#desk.release();
    this.#desk.enabled = captured;
  }

  /** Lets go of everything, and returns the intent that is left. */
  release() {
    this.#desk.release();
    this.#touch.release();
    return { moveX: 0, moveY: 0, aim: this.#aim, buttons: 0 };
  }

  /**
   * @param {import('../model/maths.js').Point} ship Where it is drawn, from the middle of the window.
   * @returns {import('../lib/protocol.js').Intent}
   */
  read(ship = { x: 0, y: 0 }) {
    // Some browsers offer gamepads only to pages served over https or from localhost.
    const sticks = [this.#touch.read(), this.#gamepads.read([...(navigator.getGamepads?.() ?? [])])];
    if (sticks.some(({ move, aim }) => move.x || move.y || aim !== null)) this.#desk.pointer = null;

    if (this.#gamepads.inUse) document.body.classList.add('gamepad');

    const readings = [...sticks, this.#desk.read()];
    const moveX = readings.reduce((sum, { move }) => sum + move.x, 0);
    const moveY = readings.reduce((sum, { move }) => sum + move.y, 0);
    // With nothing to aim it, the ship faces the way it flies.
    const { pointer } = this.#desk;
    const mouseAim = pointer && Math.atan2(pointer.y - innerHeight / 2 - ship.y, pointer.x - innerWidth / 2 - ship.x);
    const flightAim = moveX || moveY ? Math.atan2(moveY, moveX) : null;
    this.#aim = sticks[0].aim ?? sticks[1].aim ?? mouseAim ?? flightAim ?? this.#aim;
    return { moveX, moveY, aim: this.#aim, buttons: readings.reduce((bits, { buttons }) => bits | buttons, 0) };
  }
}

// Keyboard and mouse. Keys go by their place, so WASD is the same four on any layout.

import { buttonBits } from '../lib/protocol.js';

/** @type {Record<string, import('./controls.js').Action | undefined>} */
const ACTIONS = {
  Tab: 'scores',
  KeyH: 'help',
  Enter: 'chat',
  NumpadEnter: 'chat',
  KeyT: 'teamChat',
  KeyM: 'mute',
  F3: 'debug',
  F4: 'predict',
  Escape: 'menu',
  KeyQ: 'previous',
  KeyE: 'next',
  KeyF: 'follow',
  KeyP: 'pause',
  Space: 'pause',
  Comma: 'stepBack',
  Period: 'stepOn',
  BracketLeft: 'seekBack',
  BracketRight: 'seekOn',
  Minus: 'slower',
  Equal: 'faster',
  NumpadSubtract: 'slower',
  NumpadAdd: 'faster',
  Home: 'restart',
};
for (let choice = 1; choice <= 8; choice++) ACTIONS[`Digit${choice}`] = ACTIONS[`Numpad${choice}`] = `choose${choice}`;
const REPEATING = ['stepBack', 'stepOn', 'seekBack', 'seekOn'];
const HELD = {
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  up: ['KeyW', 'ArrowUp'],
  down: ['KeyS', 'ArrowDown'],
  FIRE: ['Space', 'Mouse0'],
  COMPRESS: ['KeyC'],
  ACTION_1: ['KeyE', 'Mouse2'],
  ACTION_2: ['KeyQ'],
  ACTION_3: ['KeyR'],
  ACTION_4: ['KeyF'],
};

/** Each mouse button's bit in an event's `buttons`, by its number. */
const MOUSE_BITS = [1, 4, 2];

export class Desk {
  /** Off while the form, the menu or the chat has the keyboard. */
  enabled = false;
  /** Where the mouse is in the window, while it is what aims. @type {import('../model/maths.js').Point | null} */
  pointer = null;
  /** @type {Set<string>} */
  #down = new Set();
  /** Pressed since the last read, so that a tap between two frames counts. @type {Set<string>} */
  #tapped = new Set();

  /** @param {HTMLElement} surface @param {(action: import('./controls.js').Action) => void} act */
  constructor(surface, act) {
    addEventListener('keydown', (event) => this.#onKeyDown(event, act));
    addEventListener('keyup', (event) => this.#down.delete(event.code));
    addEventListener('blur', () => this.release());
    // The right button has no use on a panel, so it plays from there too.
    addEventListener('contextmenu', (event) => this.enabled && event.preventDefault());
    // A second button goes down in a move, and not in a pointerdown of its own.
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove', 'pointerup']))
      addEventListener(type, (event) => this.#onMouse(event, event.target === surface || event.button === 2));
  }

  release() {
    this.#down.clear();
    this.#tapped.clear();
  }

  /** @returns {import('./controls.js').Reading} */
  read() {
    const held = (/** @type {string[]} */ codes) =>
      codes.some((code) => this.#down.has(code) || this.#tapped.has(code));
    const reading = {
      move: {
        x: Number(held(HELD.right)) - Number(held(HELD.left)),
        y: Number(held(HELD.down)) - Number(held(HELD.up)),
      },
      aim: null,
      buttons: buttonBits(HELD, held),
    };
    this.#tapped.clear();
    return reading;
  }

  /** @param {string} code */
  #press(code) {
    this.#down.add(code);
    this.#tapped.add(code);
  }

  /** @param {PointerEvent} event @param {boolean} onGame Only there does a press count. */
  #onMouse(event, onGame) {
    if (event.pointerType !== 'mouse') return;
    this.pointer = { x: event.clientX, y: event.clientY };
    MOUSE_BITS.forEach((bit, button) => {
      if (!(event.buttons & bit)) this.#down.delete(`Mouse${button}`);
      else if (onGame && event.button === button) this.#press(`Mouse${button}`);
    });
  }

  /** @param {KeyboardEvent} event @param {(action: import('./controls.js').Action) => void} act */
  #onKeyDown(event, act) {
    if (!this.enabled || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = ACTIONS[event.code];
    if (!action && !Object.values(HELD).some((codes) => codes.includes(event.code))) return;
    event.preventDefault();
    this.#press(event.code);
    if (action && (!event.repeat || REPEATING.includes(action))) act(action);
  }
}

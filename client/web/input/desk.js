// Keyboard and mouse. Keys go by their place, so WASD is the same four on any layout.

/** @type {Record<string, import('./controls.js').Action | undefined>} */
const ACTIONS = {
  Tab: 'scores',
  KeyH: 'help',
  F3: 'debug',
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
const REPEATING = ['stepBack', 'stepOn', 'seekBack', 'seekOn'];
const HELD = {
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  up: ['KeyW', 'ArrowUp'],
  down: ['KeyS', 'ArrowDown'],
  fire: ['Space', 'Mouse'],
  compress: ['KeyC'],
};

export class Desk {
  /** Off while the form or the menu has the keyboard. */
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
    addEventListener('pointermove', (event) => this.#onMouse(event));
    addEventListener('pointerup', (event) => this.#onMouse(event));
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
    surface.addEventListener('pointerdown', (event) => {
      this.#onMouse(event);
      if (event.pointerType === 'mouse' && event.button === 0) this.#press('Mouse');
    });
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
      fire: held(HELD.fire),
      compress: held(HELD.compress),
    };
    this.#tapped.clear();
    return reading;
  }

  /** @param {string} code */
  #press(code) {
    this.#down.add(code);
    this.#tapped.add(code);
  }

  /** @param {PointerEvent} event */
  #onMouse(event) {
    if (event.pointerType !== 'mouse') return;
    this.pointer = { x: event.clientX, y: event.clientY };
    if (!(event.buttons & 1)) this.#down.delete('Mouse');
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

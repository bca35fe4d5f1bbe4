// Gamepads, by the browser's standard layout. Of any other pad, only the first two axes are taken to be a stick.

import { buttonBits } from '../lib/protocol.js';

const DEAD_ZONE = 0.2;
const HELD = {
  FIRE: [0, 7], // A, right trigger
  COMPRESS: [3], // Y
  ACTION_1: [2, 6], // X, left trigger
  ACTION_2: [1, 4], // B, left bumper
  ACTION_3: [5], // Right bumper
  ACTION_4: [11, 13], // A click of the right stick, D-pad down
};
/** A spectator's, and then a player's. @type {Record<number, import('./controls.js').Action[] | undefined>} */
const ACTIONS = {
  0: ['pause'],
  2: ['follow'],
  4: ['previous'],
  5: ['next'],
  8: ['scores'],
  9: ['help'],
  12: ['faster', 'takeMarked'],
  13: ['slower'],
  14: ['seekBack', 'markPrevious'],
  15: ['seekOn', 'markNext'],
};

/** @param {Gamepad} pad */
const isStandard = (pad) => pad.mapping === 'standard';

/** Rises from 0 at the edge of the dead zone, and not with a step. */
function tilt(x = 0, y = 0) {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? Math.min(1, (length - DEAD_ZONE) / (1 - DEAD_ZONE)) / length : 0;
  return { x: x * scale, y: y * scale };
}

export class Gamepads {
  inUse = false;
  /** @type {boolean[]} */
  #pressed = [];
  /** The ids of the other pads whose stick has been seen at rest, as pedals and throttles never are. @type {Set<string>} */
  #centred = new Set();
  #act;

  /** @param {(action: import('./controls.js').Action) => void} act */
  constructor(act) {
    this.#act = act;
  }

  /** Reads the pad that was used last, and a standard one if there is any. @param {(Gamepad | null)[]} pads @returns {import('./controls.js').Reading} */
  read(pads) {
    const [pad] = pads
      .filter((each) => each !== null)
      .sort((a, b) => Number(isStandard(b)) - Number(isStandard(a)) || b.timestamp - a.timestamp);
    const axes = pad ? this.#sticksOf(pad) : [];
    const pressed = pad?.buttons.map((button) => button.pressed) ?? [];
    pressed.forEach((down, button) => {
      if (down && !this.#pressed[button]) ACTIONS[button]?.forEach((action) => this.#act(action));
    });
    this.#pressed = pressed;
    this.inUse = pressed.includes(true);
    const aim = tilt(axes[2], axes[3]);
    return {
      move: tilt(axes[0], axes[1]),
      aim: aim.x || aim.y ? Math.atan2(aim.y, aim.x) : null,
      buttons: buttonBits(HELD, (buttons) => buttons.some((button) => pressed[button])),
    };
  }

  /** Another pad's later axes may be triggers, which rest at one end and would hold the aim. @param {Gamepad} pad */
  #sticksOf(pad) {
    if (isStandard(pad)) return pad.axes;
    const stick = pad.axes.slice(0, 2);
    if (Math.hypot(...stick) <= DEAD_ZONE) this.#centred.add(pad.id);
    return this.#centred.has(pad.id) ? stick : [];
  }
}

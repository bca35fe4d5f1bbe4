// Gamepads, by the browser's standard layout.

const DEAD_ZONE = 0.2;
const FIRE_BUTTONS = [0, 7]; // A, right trigger
const COMPRESS_BUTTONS = [3]; // Y
/** @type {Record<number, import('./controls.js').Action | undefined>} */
const ACTIONS = {
  0: 'pause',
  2: 'follow',
  4: 'previous',
  5: 'next',
  8: 'scores',
  9: 'help',
  12: 'faster',
  13: 'slower',
  14: 'seekBack',
  15: 'seekOn',
};

/** Rises from 0 at the edge of the dead zone, and not with a step. */
function tilt(x = 0, y = 0) {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? Math.min(1, (length - DEAD_ZONE) / (1 - DEAD_ZONE)) / length : 0;
  return { x: x * scale, y: y * scale };
}

export class Gamepads {
  /** @type {boolean[]} */
  #pressed = [];
  #act;

  /** @param {(action: import('./controls.js').Action) => void} act */
  constructor(act) {
    this.#act = act;
  }

  /** Reads the pad that was used last. @param {(Gamepad | null)[]} pads @returns {import('./controls.js').Reading} */
  read(pads) {
    const [pad] = pads.filter((each) => each !== null).sort((a, b) => b.timestamp - a.timestamp);
    const axes = pad?.axes ?? [];
    const pressed = pad?.buttons.map((button) => button.pressed) ?? [];
    pressed.forEach((down, button) => {
      const action = ACTIONS[button];
      if (action && down && !this.#pressed[button]) this.#act(action);
    });
    this.#pressed = pressed;
    const aim = tilt(axes[2], axes[3]);
    return {
      move: tilt(axes[0], axes[1]),
      aim: aim.x || aim.y ? Math.atan2(aim.y, aim.x) : null,
      fire: FIRE_BUTTONS.some((button) => pressed[button]),
      compress: COMPRESS_BUTTONS.some((button) => pressed[button]),
    };
  }
}

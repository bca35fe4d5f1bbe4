// The numbers and shapes of docs/protocol.md.

export const PROTOCOL = 1;

export const Type = Object.freeze({
  ERROR: 0,
  HELLO: 1,
  WELCOME: 2,
  INPUT: 3,
  SNAPSHOT: 4,
  PING: 5,
  CAMERA: 6,
  PLAYBACK: 7,
  RESET: 8,
  TUNABLES: 9,
  OVERVIEW: 10,
  MESSAGE: 11,
  ANSWER: 12,
  LEAVE: 13,
  ROOMS: 14,
});

/** The bits of an input's buttons. */
export const Button = Object.freeze({ FIRE: 1, COMPRESS: 2, ACTION_1: 4, ACTION_2: 8 });

/** The most bytes in each text of a hello. */
export const Limit = Object.freeze({ NAME: 32, ROOM: 64, PASSWORD: 256, TICKET: 2048 });

/**
 * @typedef {[name: string, scale: number][]} Layout
 * @typedef {Record<string, any>} Fields A record, decoded by its layout.
 * @typedef {{code: string, message: string, fatal?: boolean, retry?: boolean}} ServerError
 * @typedef {{name?: string, room?: string, spectate?: boolean, password?: string, ticket?: string, token?: string,
 *   any?: boolean, predict?: boolean, particles?: boolean, snapshot_rate?: number}} Hello
 * @typedef {{replay: boolean, paused: boolean, speed: number, first_tick: number, last_tick: number}} Playback
 * @typedef {{moveX: number, moveY: number, aim: number, buttons: number}} Intent
 *   What a pilot wants: a stick from -1 to 1, and an angle in radians.
 *
 * @typedef {object} Welcome
 * @property {string} room
 * @property {number} ship
 * @property {string} [token]
 * @property {number} tick
 * @property {number} tick_rate
 * @property {{name: string, motion: Layout, status: Layout}[]} kinds
 * @property {Layout} hud
 * @property {{name: string, fields: Layout}[]} events
 * @property {Record<string, number>} tunables
 */

/** @param {string} name @param {any} item @param {number} scale */
function decodeItem(name, item, scale) {
  if (name === 'ripples' && item) {
    const ripples = /** @type {number[][]} */ (item);
    return ripples.map((ripple) => ripple.map((number, i) => (i === 0 ? number : number / scale)));
  }
  if (Array.isArray(item)) return item.map((inner) => (typeof inner === 'number' ? inner / scale : inner));
  return typeof item === 'number' ? item / scale : item;
}

/**
 * A layout does not say which of its items are text or lists, so a missing one of those reads 0 as well.
 * @param {Layout} layout @param {unknown[]} items @param {number} start Where the record begins among the items.
 */
export function decodeRecord(layout, items, start) {
  /** @type {Fields} */
  const fields = {};
  layout.forEach(([name, scale], i) => {
    fields[name] = decodeItem(name, items[start + i] ?? 0, scale);
  });
  return fields;
}

/** The items of an input message that follow its sequence number. @param {Intent} intent */
export function inputItems({ moveX, moveY, aim, buttons }) {
  const scale = 127 / Math.max(1, Math.hypot(moveX, moveY));
  const turn = Math.round((aim / (2 * Math.PI)) * 65536) & 0xffff;
  return [Math.round(moveX * scale) | 0, Math.round(moveY * scale) | 0, turn, buttons];
}

/** The bits of those buttons for which a test holds. @template T @param {Record<keyof Button, T>} bindings @param {(binding: T) => boolean} held */
export function buttonBits(bindings, held) {
  const names = /** @type {(keyof Button)[]} */ (Object.keys(Button));
  return names.reduce((bits, name) => bits | (held(bindings[name]) ? Button[name] : 0), 0);
}

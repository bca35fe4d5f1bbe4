/** @typedef {{x: number, y: number}} Point */

export const TURN = 2 * Math.PI;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** @param {number} from @param {number} to @param {number} share */
export const mix = (from, to, share) => from + (to - from) * share;

/** From 0 up to the period, whatever the sign. @param {number} value @param {number} period */
export const wrap = (value, period) => value - Math.floor(value / period) * period;

/** From -π up to π, with the same bits as the server's. @param {number} angle */
export const wrapAngle = (angle) =>
  angle >= -Math.PI && angle < Math.PI ? angle : angle - TURN * Math.floor(angle / TURN + 0.5);

/** A number from 0 up to 1 that looks random, and is the same for the same two integers. */
export function noise(/** @type {number} */ seed, /** @type {number} */ index) {
  let bits = Math.imul(seed + 1, 0x9e3779b1) ^ Math.imul(index + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

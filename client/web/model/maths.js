/** @typedef {{x: number, y: number}} Point */

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** From 0 up to the period, whatever the sign. @param {number} value @param {number} period */
export const wrap = (value, period) => value - Math.floor(value / period) * period;

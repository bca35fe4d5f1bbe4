// What a caller needs to know of docs/protocol.md.

import { ORRC_ACTION_1, ORRC_ACTION_2, ORRC_ACTION_3, ORRC_ACTION_4, ORRC_COMPRESS, ORRC_FIRE } from './structs.js';
import { ORRC_DRIVE, ORRC_THRUST, ORRC_WALK } from './structs.js';

/** The bits of an input's buttons. */
export const Button = Object.freeze({
  FIRE: ORRC_FIRE,
  COMPRESS: ORRC_COMPRESS,
  ACTION_1: ORRC_ACTION_1,
  ACTION_2: ORRC_ACTION_2,
  ACTION_3: ORRC_ACTION_3,
  ACTION_4: ORRC_ACTION_4,
});

/** A ship's `move`. */
export const Move = Object.freeze({ THRUST: ORRC_THRUST, WALK: ORRC_WALK, DRIVE: ORRC_DRIVE });

/** The most bytes in each text of a hello. */
export const Limit = Object.freeze({ NAME: 32, ROOM: 64, PASSWORD: 256, TICKET: 2048 });

/**
 * @typedef {{code: string, message: string, retry?: boolean}} ServerError
 * @typedef {{name?: string, room?: string, spectate?: boolean, password?: string, ticket?: string, token?: string,
 *   any?: boolean, existing?: boolean, listed?: boolean, predict?: boolean, particles?: boolean,
 *   snapshot_rate?: number, guest?: string, files?: boolean}} Hello With `files` false, a link fetches no art or sound.
 * @typedef {import('./structs.js').Input} Intent What a pilot wants: a stick from -1 to 1, and an angle in radians.
 */

/** The bits of those buttons for which a test holds. @template T @param {Partial<Record<keyof Button, T>>} bindings @param {(binding: T) => boolean} held */
export function buttonBits(bindings, held) {
  const names = /** @type {(keyof Button)[]} */ (Object.keys(Button));
  return names.reduce((bits, name) => bits | (bindings[name] && held(bindings[name]) ? Button[name] : 0), 0);
}

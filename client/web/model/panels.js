// Which panels a game has, and its help.

import * as structs from '../lib/structs.js';

/**
 * @typedef {import('../lib/scene.js').Scene} Scene
 * @typedef {keyof typeof structs extends infer K ? K extends `ORRC_PANEL_${infer N}` ? Lowercase<N> : never : never} Panel
 */

/** @param {Scene} scene @param {Panel} name */
export const hasPanel = (scene, name) =>
  (scene.panels & structs[`ORRC_PANEL_${/** @type {Uppercase<Panel>} */ (name.toUpperCase())}`]) !== 0;

const RING_HELP =
  'Shoot every roid of the ring, across the top of the world, to win the round. It weakens everybody while it stands. ' +
  'Its pink roids hold talents, and an orange arrow leads to the last few. ' +
  'Compressing turns every loose orb into more ring, and makes later drops richer.';
const ASTEROID_HELP =
  'Shoot asteroids, and collect their green orbs to level up. Touching an asteroid kills you, and terrain only bounces you.';

/** In paragraphs. A game with none of its own gets that of the built-in parts that it has. @param {Scene} scene */
export function helpOf(scene) {
  if (scene.game.help) return [scene.game.help];
  const hasAsteroids = scene.tunables['asteroids.count'] > 0;
  return [...(scene.ring.present ? [RING_HELP] : []), ...(hasAsteroids ? [ASTEROID_HELP] : [])];
}

/** Its first sentence. @param {string} help */
export const goalOf = (help) => /^.*?([.!?](?= )|[。！？])/u.exec(help)?.[0] ?? help;

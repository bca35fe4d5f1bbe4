// Which panels a game has, and its help.

import * as structs from '../lib/structs.js';

/**
 * @typedef {import('../lib/scene.js').Scene} Scene
 * @typedef {ReturnType<typeof panelsOf>} Panels
 */

/** @param {Scene} scene */
const hasAsteroids = (scene) => scene.tunables['asteroids.count'] > 0;

/** Those that the game lists, or else those that it has a use for. @param {Scene} scene */
export function panelsOf(scene) {
  const { game, ring, players, tunables } = scene;
  const has = (/** @type {number} */ bit, used = true) => (game.panels ? (game.panels & bit) !== 0 : used);
  const givesXp = ring.present || hasAsteroids(scene) || scene.xp > 0 || players.some(({ level }) => level > 0);
  return {
    health: has(structs.ORRC_PANEL_HEALTH),
    level: has(structs.ORRC_PANEL_LEVEL, givesXp),
    score: has(structs.ORRC_PANEL_SCORE),
    scores: has(structs.ORRC_PANEL_SCORES),
    kills: has(structs.ORRC_PANEL_KILLS, tunables['ship.pvp'] > 0),
    deaths: has(structs.ORRC_PANEL_DEATHS),
    abilities: has(structs.ORRC_PANEL_ABILITIES),
    effects: has(structs.ORRC_PANEL_EFFECTS),
    minimap: has(structs.ORRC_PANEL_MINIMAP, !scene.fixedCamera),
    clock: has(structs.ORRC_PANEL_CLOCK),
    teams: has(structs.ORRC_PANEL_TEAMS),
    feed: has(structs.ORRC_PANEL_FEED),
    ring: has(structs.ORRC_PANEL_RING) && ring.present,
    talents: has(structs.ORRC_PANEL_RING) && (ring.present || players.some(({ talents }) => talents > 0)),
  };
}

const RING_HELP =
  'Shoot every roid of the ring, across the top of the world, to win the round. It weakens everybody while it stands. ' +
  'Its pink roids hold talents, and an orange arrow leads to the last few. ' +
  'Compressing turns every loose orb into more ring, and makes later drops richer.';
const ASTEROID_HELP =
  'Shoot asteroids, and collect their green orbs to level up. Touching an asteroid kills you, and terrain only bounces you.';

/** In paragraphs. A game with none of its own gets that of the built-in parts that it has. @param {Scene} scene */
export function helpOf(scene) {
  if (scene.game.help) return [scene.game.help];
  return [...(scene.ring.present ? [RING_HELP] : []), ...(hasAsteroids(scene) ? [ASTEROID_HELP] : [])];
}

/** Its first sentence. @param {string} help */
export const goalOf = (help) => /^.*?([.!?](?= )|[。！？])/u.exec(help)?.[0] ?? help;

// Which panels a game has, and its help.

/**
 * @typedef {import('../lib/scene.js').Scene} Scene
 * @typedef {ReturnType<typeof panelsOf>} Panels
 */

/** @param {Scene} scene */
const hasAsteroids = (scene) => scene.tunables['asteroids.count'] > 0;

/** Those that the game shows a use for. @param {Scene} scene */
export function panelsOf(scene) {
  const { ring, players, tunables } = scene;
  return {
    health: true,
    level: ring.present || hasAsteroids(scene) || scene.xp > 0 || players.some(({ level }) => level > 0),
    talents: ring.present || players.some(({ talents }) => talents > 0),
    score: true,
    scores: true,
    kills: Boolean(tunables['ship.pvp']),
    deaths: true,
    abilities: true,
    effects: true,
    minimap: true,
    clock: true,
    teams: true,
    feed: true,
    ring: ring.present,
  };
}

const RING_HELP = [
  'Break every roid of the ring to win the round. It lies across the top of the world.',
  'The ring weakens everybody while it stands. Its pink roids hold talents, and an orange arrow leads to the last few. ' +
    'Compressing turns every loose orb into more ring, and makes later drops richer.',
];
const ASTEROID_HELP = [
  'Shoot asteroids and collect their green orbs to level up. Touching an asteroid kills you, and terrain only bounces you.',
];

/** In paragraphs, of which the first is the goal. @param {Scene} scene */
export function helpOf(scene) {
  return [...(scene.ring.present ? RING_HELP : []), ...(hasAsteroids(scene) ? ASTEROID_HELP : [])];
}

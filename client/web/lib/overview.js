// The room as a whole, merged from overview messages.

/**
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {boolean} bot
 * @property {number} team
 * @property {number} score
 * @property {number} level
 * @property {number} talents
 * @property {number} deaths
 *
 * @typedef {{name: string, shape: string, rgb: number, healthBar: boolean, collectable: boolean, moves: boolean}} Look
 * @typedef {{reason?: string, team?: number, ship?: number, name?: string, score?: number, text?: string}} Result
 */

/** @type {Look} */
const PLAIN_LOOK = { name: '', shape: '', rgb: 0xe2e8f0, healthBar: false, collectable: false, moves: false };

export class Overview {
  figures = {
    round: 0,
    phase: 'playing',
    phase_start_tick: 0,
    phase_end_tick: 0,
    roids: 0,
    talents: 0,
    integrity: 0,
    ring_multiplier: 1,
    compression_yield: 1,
    compress_ready_tick: 0,
    ring_top: 0,
    ring_height: 0,
    ring_density: new Uint8Array(0),
    arena: [0, 0, 0],
    ships: /** @type {number[]} */ ([]),
    blips: new Uint8Array(0),
    teams: /** @type {[team: number, score: number][]} */ ([]),
    result: /** @type {Result} */ ({}),
  };
  /** Best first; a new array whenever anybody's figures change. @type {Player[]} */
  ranking = [];
  /** @type {Look[]} */
  #looks = [];
  /** @type {Map<number, Player>} */
  #players = new Map();

  /** @param {import('./protocol.js').Fields} changes */
  apply({ roster = [], scores = [], actor_types, ...figures }) {
    if (actor_types) this.#looks = actor_types.map(decodeLook);
    Object.assign(this.figures, figures);
    if (!figures.ships && roster.length === 0 && scores.length === 0) return;

    this.#players = new Map(this.figures.ships.map((id) => [id, this.#players.get(id) ?? newPlayer(id)]));
    for (const [id, name, , bot, team = 0] of roster) this.#update(id, { name, bot, team });
    for (const [id, score, level, talents, deaths] of scores) this.#update(id, { score, level, talents, deaths });
    this.ranking = [...this.#players.values()].sort((a, b) => b.score - a.score || a.id - b.id);
  }

  /** @param {number} id */
  nameOf(id) {
    return this.#players.get(id)?.name || `Ship ${id}`;
  }

  /** @param {number} id */
  teamOf(id) {
    return this.#players.get(id)?.team ?? 0;
  }

  /** @param {number} type An actor's. */
  lookOf(type) {
    return this.#looks[type] ?? PLAIN_LOOK;
  }

  /** @param {number} id @param {Partial<Player>} changes */
  #update(id, changes) {
    Object.assign(this.#players.get(id) ?? {}, changes);
  }
}

/** @param {number} id @returns {Player} */
function newPlayer(id) {
  return { id, name: '', bot: false, team: 0, score: 0, level: 0, talents: 0, deaths: 0 };
}

/** @param {import('./protocol.js').Fields} type @returns {Look} */
function decodeLook({ name, shape, color, health_bar, collectable, moves }) {
  return { name, shape, rgb: color, healthBar: health_bar, collectable, moves };
}

// The scores: the leaders in a corner, which opens into the whole table.

import { hasPanel } from '../model/panels.js';
import { nameOf } from '../model/words.js';
import { shipColour } from './colours.js';
import { byId, make, onTap, show } from './dom.js';

const LEADERS = 5;
/** Of the whole table, where the game has them. */
const COLUMNS = /** @type {const} */ (['level', 'talents', 'kills', 'deaths', 'score']);

/** A narrow table keeps only its first letter. @param {string} name */
const makeHeading = (name) => make('th', name[0].toUpperCase(), make('span', name.slice(1)));

export class Scores {
  /** What the rows were made from. @type {unknown[]} */
  #shown = [];

  /** @param {(ship: number) => void} choose */
  constructor(choose) {
    onTap(byId('score-rows'), (pressed) => {
      const row = pressed.closest('tr');
      if (row) choose(Number(row.dataset.ship));
    });
    // A player's mouse goes through the table, so the wheel scrolls it from anywhere.
    addEventListener('wheel', ({ deltaY, target }) => {
      if (target === byId('stage') && byId('scores').classList.contains('whole')) byId('scores').scrollTop += deltaY;
    });
  }

  /** @param {import('../lib/client.js').Client} client @param {import('../lib/scene.js').Scene} scene Its last. @param {boolean} whole */
  show(client, scene, whole) {
    const { players, ranking } = scene;
    const marked = scene.own || scene.follow;
    const columns = COLUMNS.filter((name) => hasPanel(scene, name) && (whole || name === 'score'));
    show('scores', whole || hasPanel(scene, 'scores'));
    const sources = [players, marked, whole, columns.join()];
    if (sources.every((source, i) => source === this.#shown[i])) return;
    this.#shown = sources;
    byId('scores').classList.toggle('whole', whole);
    byId('score-headings').replaceChildren(make('th', '#'), make('th', 'Player'), ...columns.map(makeHeading));

    const rows = ranking.flatMap((index, rank) => {
      const { ship: id, bot } = players[index];
      if (!whole && rank >= LEADERS && id !== marked) return [];
      const name = make('td', make('bdi', nameOf(scene, id)), ...(bot ? [make('small', 'bot')] : []));
      name.style.color = shipColour(client, id);
      const figures = columns.map((column) => make('td', players[index][column].toLocaleString('en')));
      const row = make('tr', make('td', String(rank + 1)), name, ...figures);
      row.dataset.ship = String(id);
      row.classList.toggle('marked', id === marked);
      return [row];
    });
    byId('score-rows').replaceChildren(...rows);
  }
}

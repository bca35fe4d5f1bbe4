// The scores: the leaders in a corner, which opens into the whole table.

import { nameOf } from '../model/words.js';
import { shipColour } from './colours.js';
import { byId, make } from './dom.js';

const LEADERS = 5;

export class Scores {
  /** What the rows were made from. @type {unknown[]} */
  #shown = [];

  /** @param {(ship: number) => void} choose */
  constructor(choose) {
    // Rows are replaced as scores change, which between a press and its release would lose a click.
    byId('score-rows').addEventListener('pointerdown', ({ target }) => {
      const row = target instanceof Element ? target.closest('tr') : null;
      if (row) choose(Number(row.dataset.ship));
    });
  }

  /** @param {import('../lib/client.js').Client} client @param {import('../lib/scene.js').Scene} scene Its last. @param {boolean} whole */
  show(client, scene, whole) {
    const { players, ranking, follow: followed } = scene;
    const sources = [players, followed, whole];
    if (sources.every((source, i) => source === this.#shown[i])) return;
    this.#shown = sources;
    byId('scores').classList.toggle('whole', whole);

    const rows = ranking.flatMap((index, rank) => {
      const { ship: id, bot, score, level, talents, deaths } = players[index];
      if (!whole && rank >= LEADERS && id !== followed) return [];
      const row = make('tr');
      const cells = [rank + 1, '', level, talents, deaths, score.toLocaleString('en')].map((text) =>
        make('td', String(text)),
      );
      cells[1].append(make('bdi', nameOf(scene, id)), ...(bot ? [make('small', 'bot')] : []));
      cells[1].style.color = shipColour(client, id);
      row.append(...cells);
      row.dataset.ship = String(id);
      row.classList.toggle('followed', id === followed);
      return [row];
    });
    byId('score-rows').replaceChildren(...rows);
  }
}

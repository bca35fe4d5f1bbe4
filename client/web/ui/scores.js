// The scores: the leaders in a corner, which opens into the whole table.

import { css, shipColour } from '../draw/brush.js';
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

  /** @param {import('../model/session.js').Session} session @param {number} followed @param {boolean} whole */
  show(session, followed, whole) {
    const { overview } = session;
    const sources = [overview.ranking, followed, whole];
    if (sources.every((source, i) => source === this.#shown[i])) return;
    this.#shown = sources;
    byId('scores').classList.toggle('whole', whole);

    const rows = overview.ranking.flatMap(({ id, bot, score, level, talents, deaths }, rank) => {
      if (!whole && rank >= LEADERS && id !== followed) return [];
      const row = make('tr');
      const cells = [rank + 1, '', level, talents, deaths, score.toLocaleString('en')].map((text) =>
        make('td', String(text)),
      );
      cells[1].append(make('bdi', overview.nameOf(id)), ...(bot ? [make('small', 'bot')] : []));
      cells[1].style.color = css(shipColour(session, id));
      row.append(...cells);
      row.dataset.ship = String(id);
      row.classList.toggle('followed', id === followed);
      return [row];
    });
    byId('score-rows').replaceChildren(...rows);
  }
}

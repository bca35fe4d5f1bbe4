// The scores: the leaders in a corner, which opens into the whole table.

import { panelsOf } from '../model/panels.js';
import { nameOf } from '../model/words.js';
import { shipColour } from './colours.js';
import { byId, make, onTap, show } from './dom.js';

const LEADERS = 5;
/** Of the whole table, where the game has them. */
const COLUMNS = /** @type {const} */ (['level', 'talents', 'kills', 'deaths', 'score']);

/** A narrow table keeps only its first letter. @param {string} name */
function makeHeading(name) {
  const heading = make('th', name[0].toUpperCase());
  heading.append(make('span', name.slice(1)));
  return heading;
}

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
    const { players, ranking, follow: followed } = scene;
    const panels = panelsOf(scene);
    const columns = COLUMNS.filter((name) => panels[name] && (whole || name === 'score'));
    show('scores', whole || panels.scores);
    const sources = [players, followed, whole, columns.join()];
    if (sources.every((source, i) => source === this.#shown[i])) return;
    this.#shown = sources;
    byId('scores').classList.toggle('whole', whole);
    byId('score-headings').replaceChildren(make('th', '#'), make('th', 'Player'), ...columns.map(makeHeading));

    const rows = ranking.flatMap((index, rank) => {
      const { ship: id, bot } = players[index];
      if (!whole && rank >= LEADERS && id !== followed) return [];
      const row = make('tr');
      const figures = columns.map((name) => players[index][name].toLocaleString('en'));
      const cells = [rank + 1, '', ...figures].map((text) => make('td', text));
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

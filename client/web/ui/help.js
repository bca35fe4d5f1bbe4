// The game's help: all of it in the menu, and its goal on the screen for a newcomer.

import { goalOf, helpOf } from '../model/panels.js';
import { byId, hasChanged, make, setText, show } from './dom.js';

const GOAL_S = 12;

/** For how long the goal has been there to read. */
let readS = 0;

/** For one who has just come into a room. */
export function introduce() {
  readS = 0;
}

/** @param {import('../lib/scene.js').Scene} scene @param {number} elapsedS */
export function showHelp(scene, elapsedS) {
  const paragraphs = helpOf(scene);
  if (hasChanged('help', paragraphs.join('\n'))) {
    byId('help-text').replaceChildren(...paragraphs.map((text) => Object.assign(make('p', text), { dir: 'auto' })));
    setText('goal-text', goalOf(paragraphs[0] ?? ''));
  }
  setText('menu-title', scene.game.title || 'How to play');
  setText('goal-title', scene.game.title);
  const banner = byId('banner');
  const displaced = !byId('question').hidden || !(banner.hidden || banner.classList.contains('small'));
  const shown = paragraphs.length > 0 && readS < GOAL_S && !displaced && !scene.playback.replay;
  if (shown) readS += elapsedS;
  show('goal', shown);
}

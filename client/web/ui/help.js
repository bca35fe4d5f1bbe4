// The game's help: all of it in the menu, and its goal on the screen for a newcomer.

import { helpOf } from '../model/panels.js';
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
  if (hasChanged('help', paragraphs.join('\n')))
    byId('help-text').replaceChildren(...paragraphs.map((text) => Object.assign(make('p', text), { dir: 'auto' })));
  setText('goal-text', paragraphs[0] ?? '');
  const free = byId('banner').hidden && byId('question').hidden && !scene.playback.replay;
  if (free && paragraphs.length > 0) readS += elapsedS;
  show('goal', free && paragraphs.length > 0 && readS < GOAL_S);
}

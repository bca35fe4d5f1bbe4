// The figures around the edge of the screen, the feed and the banner.

import { clamp } from '../model/maths.js';
import { hasPanel } from '../model/panels.js';
import { clockTime, counted, nameOf, secondsUntil, teamName } from '../model/words.js';
import { showButtons, showEffects } from './buttons.js';
import { teamColour } from './colours.js';
import { byId, hasChanged, make, setText, show } from './dom.js';

/**
 * @typedef {import('../model/session.js').Session} Session
 * @typedef {import('../lib/scene.js').Scene} Scene
 */

/** @param {HTMLElement} bar @param {number} share */
function setBar(bar, share) {
  bar.style.setProperty('--share', clamp(share || 0, 0, 1).toFixed(3));
}

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {Scene} scene */
function showShip(scene) {
  const { followed, level, levelXp, levelCost, talents, score } = scene;
  const hasHealth = hasPanel(scene, 'health');
  const hasLevel = hasPanel(scene, 'level');
  const hasScore = hasPanel(scene, 'score');
  show('ship-panel', Boolean(followed) && (hasHealth || hasLevel || hasScore));
  if (!followed) return;
  const { hp, health } = followed.status;
  setText('pilot', nameOf(scene, followed.id));
  show('health-gauge', hasHealth);
  setText('health', String(Math.ceil(hp)));
  setBar(byId('health-bar'), health);
  byId('health-bar').classList.toggle('low', health < 0.35);
  show('xp-gauge', hasLevel);
  setText('level', hasLevel ? `Level ${level}` : '');
  setText('xp', `${levelXp} / ${levelCost}`);
  setBar(byId('xp-bar'), levelXp / levelCost);
  setText('talents', hasPanel(scene, 'talents') ? counted(talents, 'talent') : '');
  setText('score', hasScore ? counted(score, 'point') : '');
}

/** Or the clock, in its place. @param {Scene} scene */
function showRing(scene) {
  const { ring, tunables } = scene;
  const limited = hasPanel(scene, 'clock') && !scene.intermission && scene.phaseEndTick > 0;
  const left = limited ? clockTime(secondsUntil(scene, scene.phaseEndTick)) : '';
  setText('clock-panel', left);
  show('clock-panel', limited && !hasPanel(scene, 'ring'));
  show('ring-panel', hasPanel(scene, 'ring'));
  for (const id of ['compress-button', 'help-compress']) show(id, hasPanel(scene, 'compress'));
  if (!ring.present) return;

  setText('round', `Round ${scene.round}${limited ? ` · ${left} left` : ''}`);
  // The last few roids of a large ring must not read as none.
  setText('integrity', `Ring ${percent(ring.roids > 0 ? Math.max(0.01, ring.integrity) : 0)}`);
  setBar(byId('ring-bar'), ring.integrity);
  const penalty = 1 - ring.multiplier;
  setText('penalty', penalty >= 0.005 ? `−${percent(penalty)} damage and XP` : 'No penalty');
  setText('hoard', `${counted(ring.talents, 'talent')} left`);

  const waitS = secondsUntil(scene, ring.compressReadyTick);
  const obstacle = waitS > 0 ? `in ${waitS} s` : scene.intermission ? 'next round' : scene.ownDead ? 'once alive' : '';
  setText('cooldown', obstacle || 'ready');
  setText('yield', `Drops ×${Number(ring.yield.toFixed(2))}`);
  setBar(byId('cooldown-bar'), waitS > 0 ? 1 - waitS / tunables['ring.compress_cooldown_s'] : 1);
  byId('compress-button').classList.toggle('ready', !obstacle);
}

/** @type {WeakMap<object, HTMLElement>} */
const noticeLines = new WeakMap();

/** Adds and removes single lines, so that a screen reader says each once. @param {Session['notices']} notices */
function showNotices(notices) {
  const feed = byId('feed');
  const lines = notices.map((notice) => {
    const line = noticeLines.get(notice) ?? feed.insertBefore(make('li', notice.text), feed.firstChild);
    noticeLines.set(notice, line);
    return /** @type {Element} */ (line);
  });
  for (const line of [...feed.children]) if (!lines.includes(line)) line.remove();
}

/** @template T @param {string} id @param {T[]} items A new array whenever it changes. @param {(item: T) => HTMLElement} makeItem */
function showList(id, items, makeItem) {
  if (hasChanged(id, items)) byId(id).replaceChildren(...items.map(makeItem));
}

/** @param {(Node | string)[]} parts */
const makeChip = (...parts) => Object.assign(make('li', ...parts), { className: 'panel' });

/** @param {Scene} scene @param {Scene['teams'][number]} row */
function makeTeam(scene, { team, score }) {
  const chip = makeChip(make('bdi', teamName(scene, team)), ' ', make('b', score.toLocaleString('en')));
  chip.style.color = teamColour(team);
  return chip;
}

/** @param {Scene['labels'][number]} label */
function makeLabel({ text, value, max }) {
  if (max <= 0) return makeChip(make('bdi', text), ...(value ? [' ', make('b', value.toLocaleString('en'))] : []));
  const bar = Object.assign(make('div'), { className: 'bar' });
  setBar(bar, value / max);
  return makeChip(make('bdi', text), bar);
}

/** @param {Session} session @param {Scene} scene */
export function showHud(session, scene) {
  document.body.classList.toggle('one-screen', scene.fixedCamera);
  document.body.classList.toggle('down', scene.ownDead);
  showShip(scene);
  showRing(scene);
  showButtons(scene);
  showEffects(scene);
  showNotices(session.notices);
  show('minimap', hasPanel(scene, 'minimap'));
  show('teams', hasPanel(scene, 'teams'));
  if (hasChanged('team names', scene.game.teamNames.join())) hasChanged('teams', null);
  showList('teams', scene.teams, (row) => makeTeam(scene, row));
  showList('labels', scene.labels, makeLabel);
  setText('announcement', scene.banners.join('\n'));
}

/** @param {import('../model/words.js').Banner | null} banner */
export function showBanner(banner) {
  show('banner', banner !== null);
  if (!banner) return;
  const place = byId('hud').hidden ? document.body : byId('prompt');
  if (byId('banner').parentNode !== place) place.prepend(byId('banner'));
  byId('banner').dataset.tone = banner.tone;
  byId('banner').classList.toggle('small', Boolean(banner.small));
  setText('banner-title', banner.title);
  setText('banner-detail', banner.detail);
}

/** @param {import('../lib/link.js').Link} link @param {Scene} scene @param {number} frameS @param {number} particles */
export function showFigures(link, scene, frameS, particles) {
  const { aheadS, lead, inputsLate, inputsTimed, correction, roundTripS } = link.client.status;
  const timing = scene.predicted
    ? {
        prediction: 'on (F4)',
        ahead: `${(1000 * aheadS).toFixed(0)} ms`,
        'input lead': `${lead} ticks`,
        'late inputs': `${((100 * inputsLate) / Math.max(1, inputsTimed)).toFixed(1)}%`,
        correction: `${correction.toFixed(2)} units`,
      }
    : { prediction: 'off (F4)', buffered: `${Math.max(0, -1000 * aheadS).toFixed(0)} ms` };
  const rows = {
    'round trip': `${(1000 * roundTripS).toFixed(0)} ms`,
    down: `${link.bytesInPerS.toFixed(0)} bytes/s`,
    up: `${link.bytesOutPerS.toFixed(0)} bytes/s`,
    ...timing,
    frames: `${(1 / frameS).toFixed(0)} a second`,
    tick: Math.floor(scene.playheadTick),
    entities: scene.entityCount,
    particles,
  };
  const lines = Object.entries(rows).map(([name, value]) => `${name.padEnd(12)}${value}`);
  setText('figures', lines.join('\n'));
}

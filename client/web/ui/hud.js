// The figures around the edge of the screen, the feed and the banner.

import { css, teamColour } from '../draw/brush.js';
import { clamp } from '../lib/maths.js';
import { clockTime, counted, teamName } from '../model/words.js';
import { byId, make, setText, show } from './dom.js';

/**
 * @typedef {import('../model/session.js').Session} Session
 * @typedef {import('../lib/mirror.js').Scene} Scene
 */

/** @param {string} id @param {number} share */
function setBar(id, share) {
  byId(id).style.setProperty('--share', clamp(share || 0, 0, 1).toFixed(3));
}

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {Session} session @param {Scene} scene */
function showShip(session, { followed, state: { hud } }) {
  const { overview } = session;
  show('ship-panel', Boolean(followed));
  if (!followed) return;
  const hp = followed.status.alive ? followed.status.hp : 0;
  setText('pilot', overview.nameOf(followed.id));
  setText('level', `Level ${hud.level}`);
  setText('hull', String(Math.ceil(hp)));
  setBar('hull-bar', session.healthOf(followed));
  byId('hull-bar').classList.toggle('low', session.healthOf(followed) < 0.35);
  setText('xp', `${hud.level_xp} / ${hud.level_cost}`);
  setBar('xp-bar', hud.level_xp / hud.level_cost);
  setText('talents', session.hasRing || hud.talents ? counted(hud.talents, 'talent') : '');
  setText('score', counted(hud.score, 'point'));
}

/** @param {Session} session @param {Scene} scene */
function showRing(session, scene) {
  const { tunables } = session;
  const { figures } = session.overview;
  const limited = figures.phase === 'playing' && figures.phase_end_tick > 0;
  const left = limited ? ` · ${clockTime(session.secondsUntil(figures.phase_end_tick))} left` : '';
  setText('round', `Round ${figures.round}${left}`);
  setText('clock-panel', limited ? clockTime(session.secondsUntil(figures.phase_end_tick)) : '');
  show('clock-panel', limited && !session.hasRing);
  document.body.classList.toggle('ringless', !session.hasRing);
  // The last few roids of a large ring must not read as none.
  setText('integrity', `Ring ${percent(figures.roids > 0 ? Math.max(0.01, figures.integrity) : 0)}`);
  setBar('ring-bar', figures.integrity);
  const penalty = 1 - figures.ring_multiplier;
  setText('penalty', penalty >= 0.005 ? `−${percent(penalty)} damage and XP` : 'No penalty');
  setText('hoard', `${counted(figures.talents, 'talent')} left`);

  const waitS = session.secondsUntil(figures.compress_ready_tick);
  const dead = !session.spectating && !scene.followed?.status.alive;
  const obstacle = waitS > 0 ? `in ${waitS} s` : figures.phase !== 'playing' ? 'next round' : dead ? 'once alive' : '';
  setText('cooldown', obstacle || 'ready');
  setText('yield', `Drops ×${Number(figures.compression_yield.toFixed(2))}`);
  setBar('cooldown-bar', waitS > 0 ? 1 - waitS / tunables['ring.compress_cooldown_s'] : 1);
  show('compress-button', Boolean(tunables['ring.compress_button'] ?? true));
  byId('compress-button').classList.toggle('ready', !obstacle);
}

/** @type {WeakMap<object, HTMLElement>} */
const noticeLines = new WeakMap();

/** Adds and removes single lines, so that a screen reader says each once. @param {Session['notices']} notices */
function showNotices(notices) {
  const feed = byId('feed');
  const lines = notices.map((notice) => {
    const line = noticeLines.get(notice) ?? feed.appendChild(make('li', notice.text));
    noticeLines.set(notice, line);
    return /** @type {Element} */ (line);
  });
  for (const line of [...feed.children]) if (!lines.includes(line)) line.remove();
}

/** What each list was last made from. @type {Map<string, unknown>} */
const listSources = new Map();

/** @template T @param {string} id @param {T[]} items A new array whenever it changes. @param {(item: T) => HTMLElement} makeItem */
function showList(id, items, makeItem) {
  if (listSources.get(id) !== items) byId(id).replaceChildren(...items.map(makeItem));
  listSources.set(id, items);
}

/** @param {[team: number, score: number]} row */
function makeTeam([team, score]) {
  const item = Object.assign(make('li'), { className: 'panel' });
  item.style.color = css(teamColour(team));
  item.append(make('span', teamName(team)), ' ', make('b', score.toLocaleString('en')));
  return item;
}

/** @param {import('../lib/mirror.js').Label} label */
function makeLabel({ text, value, max }) {
  const item = Object.assign(make('li'), { className: 'panel' });
  item.append(make('bdi', text));
  if (max > 0) {
    const bar = Object.assign(make('div'), { className: 'bar' });
    bar.style.setProperty('--share', clamp(value / max, 0, 1).toFixed(3));
    item.append(bar);
  } else if (value) item.append(' ', make('b', value.toLocaleString('en')));
  return item;
}

/** @param {Session} session @param {Scene} scene */
export function showHud(session, scene) {
  showShip(session, scene);
  showRing(session, scene);
  showNotices(session.notices);
  showList('teams', session.overview.figures.teams, makeTeam);
  showList('labels', scene.state.labels, makeLabel);
  setText('announcement', scene.state.banners.join('\n'));
}

/** @param {import('../model/words.js').Banner | null} banner */
export function showBanner(banner) {
  show('banner', banner !== null);
  if (!banner) return;
  byId('banner').dataset.tone = banner.tone;
  setText('banner-title', banner.title);
  setText('banner-detail', banner.detail);
}

/** @param {import('../lib/link.js').Link} link @param {Session} session @param {Scene} scene @param {number} frameS */
export function showFigures(link, session, scene, frameS) {
  const { predictor } = session;
  const aheadMs = (1000 * (scene.poseTick - session.playhead.newestTick)) / scene.tickRate;
  const timing = predictor.predicting
    ? {
        prediction: 'on (F4)',
        ahead: `${aheadMs.toFixed(0)} ms`,
        'input lead': `${predictor.lead} ticks`,
        'late inputs': `${((100 * predictor.inputsLate) / Math.max(1, predictor.inputsTimed)).toFixed(1)}%`,
        correction: `${Math.hypot(predictor.error.x, predictor.error.y).toFixed(2)} units`,
      }
    : { prediction: 'off (F4)', buffered: `${(1000 * session.playhead.delayS).toFixed(0)} ms` };
  const rows = {
    'round trip': `${link.roundTripMs.toFixed(0)} ms`,
    down: `${link.bytesInPerS.toFixed(0)} bytes/s`,
    up: `${link.bytesOutPerS.toFixed(0)} bytes/s`,
    ...timing,
    frames: `${(1 / frameS).toFixed(0)} a second`,
    tick: Math.floor(scene.tick),
    entities: Object.values(scene.entities).reduce((sum, ofKind) => sum + ofKind.length, 0),
    particles: session.effects.particles.liveCount,
  };
  const lines = Object.entries(rows).map(([name, value]) => `${name.padEnd(12)}${value}`);
  setText('figures', lines.join('\n'));
}

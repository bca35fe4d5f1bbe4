import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { folderOf } from '../support/art.js';
import { PHONE, enter, fingers, launch, middleOf, sees } from '../support/browser.js';
import { EMPTY_WORLD, serve, serveReplay, setFlags } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const PHONES = ['320x568', '568x320', '640x280', '320x454', '390x844', '844x390'];
const DESKS = ['1280x720', '800x450', '500x800'];
const ARENA = fileURLToPath(new URL('../../arena.lua', import.meta.url));
const RING = { ...EMPTY_WORLD, 'ring.count': 40 };
const LONG_NAME = 'W'.repeat(32);
const QUESTION = {
  ship: 1,
  key: 'a',
  text: 'Level 2',
  choices: ['Tractor beam: +60% magnet range', 'Supernova: a wider, stronger nova', 'Flak: 4 more shots all round'],
  seconds: 900,
};

/** In the page: what is wrong with the layout. Each of `needed` must be there whole. */
function faultsOfLayout(needed) {
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const name = (element) => `#${element.closest('[id]').id}${element.id ? '' : ` ${element.localName}`}`;
  /** What its ancestors and the window leave of it. */
  const seen = (element) => {
    const boxes = [element.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight)];
    for (let above = element.parentElement; above.id !== 'hud'; above = above.parentElement)
      if (getComputedStyle(above).overflow !== 'visible') boxes.push(above.getBoundingClientRect());
    const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
    const [left, top] = [edge(Math.max, 'left'), edge(Math.max, 'top')];
    return new DOMRect(
      left,
      top,
      Math.max(0, edge(Math.min, 'right') - left),
      Math.max(0, edge(Math.min, 'bottom') - top),
    );
  };
  const isShown = (each) =>
    each.checkVisibility({ visibilityProperty: true }) && seen(each).width * seen(each).height > 0;
  const all = (selector) => [...document.querySelectorAll(`#hud :is(${selector})`)].filter(isShown);

  const faults = [];
  const panels = all('.panel, .stick, li, p, button, input');
  const player = new DOMRect(innerWidth / 2 - 20, innerHeight / 2 - 20, 40, 40);
  panels.forEach((panel, i) => {
    if (meet(seen(panel), player)) faults.push(`${name(panel)} covers the player`);
    for (const other of panels.slice(0, i))
      if (!other.contains(panel) && meet(seen(panel), seen(other))) faults.push(`${name(panel)} covers ${name(other)}`);
  });
  for (const selector of needed) {
    if (all(selector).length === 0) faults.push(`${selector} is not shown`);
    for (const each of all(selector)) {
      const { width, height } = each.getBoundingClientRect();
      const spills = each.scrollHeight > each.clientHeight + 2 && getComputedStyle(each).overflowY === 'hidden';
      if (spills || seen(each).width < width - 1 || seen(each).height < height - 1) faults.push(`${selector} is cut`);
    }
  }
  for (const button of document.body.classList.contains('touch') ? all('button') : []) {
    const { width, height } = button.getBoundingClientRect();
    if (Math.min(width, height) < 43.5) faults.push(`${name(button)} is too small for a finger`);
  }
  return faults;
}

/** At each size, with a finger and with a mouse. */
async function assertLaidOut(page, ...needed) {
  const faults = [];
  for (const size of [...DESKS, ...PHONES]) {
    const [width, height] = size.split('x').map(Number);
    await page.setViewportSize({ width, height });
    await page.waitForFunction(([x, y]) => innerWidth === x && innerHeight === y, [width, height]);
    await page.evaluate((touch) => document.body.classList.toggle('touch', touch), PHONES.includes(size));
    for (const fault of await page.evaluate(faultsOfLayout, needed)) faults.push(`${size}: ${fault}`);
  }
  assert.deepEqual(faults, []);
}

async function withWholeTable(page, ...needed) {
  await page.tap('#tools [data-action=scores]');
  await page.waitForSelector('#scores.whole');
  await assertLaidOut(page, '#scores', ...needed);
  await page.tap('#tools [data-action=scores]');
}

test('in every state of a player, at every size, no panel covers another or the player', async (t) => {
  const set = {
    ...RING,
    'ship.body': 'gunner',
    'ship.auto_respawn': false,
    'world.intermission_s': 900,
    'game.chat': 'all',
  };
  const daemon = await serve(t, { set, flags: ['--mode', ARENA] });
  const page = await enter(t, browser, `${daemon.url}?play&name=${LONG_NAME}`, PHONE);
  for (let ship = 2; ship < 16; ship++) await daemon.admin('join', { ship, name: LONG_NAME });
  for (const effect of ['ward', 'haste']) await daemon.admin('add_effect', { ship: 1, effect, seconds: 900 });
  await sees(page, '#effects', /haste/);
  const always = ['#ship-panel', '#ring-panel', '#tools', '#actions button'];
  await assertLaidOut(page, ...always, '#compress-button', '#scores', '#minimap', '#effects');

  for (let from = 2; from < 9; from++) await daemon.admin('say', { from, text: 'Many words. '.repeat(from) });
  await page.tap('#chat-button');
  await page.waitForSelector('#chat-lines li:nth-child(7)');
  await assertLaidOut(page, '#chat-form');
  await page.tap('#chat-close');

  for (const team of [1, 2]) await daemon.admin('add_score', { team, amount: 120 });
  await daemon.admin('show', { key: 'revive', text: 'Reviving Ada', value: 1, max: 2 });
  await daemon.admin('ask', QUESTION);
  await sees(page, '#top', /Red[^]*Reviving/);
  await page.waitForSelector('#question');
  always.push('#teams li', '#labels li');
  await assertLaidOut(page, ...always, '#cards button');
  await withWholeTable(page, '#ship-panel', '#teams li', '#actions button', '#cards button');

  await daemon.admin('set_ship', { ship: 1, hp: 0 });
  await page.waitForSelector('#banner');
  always.splice(3, 1, '#banner');
  await assertLaidOut(page, ...always, '#cards button');

  await daemon.admin('set', { key: 'game.death_message', value: 'You have met a sorry end. '.repeat(3) });
  await sees(page, '#banner', /sorry end/i);
  await assertLaidOut(page, '#cards button');
  await daemon.admin('set', { key: 'game.death_message', value: '' });
  await sees(page, '#banner', /^(?![^]*sorry end)/i);

  // More than any screen holds.
  const text = 'Long words '.repeat(9);
  for (let key = 0; key < 20; key++) await daemon.admin('show', { key: `k${key}`, text });
  await daemon.admin('ask', { ...QUESTION, text, choices: Array(8).fill(text) });
  await daemon.admin('choose', { ship: 1, key: 'a', choice: 1 });
  await daemon.admin('announce', { text });
  await page.waitForSelector('#cards button:nth-child(8)');
  await assertLaidOut(page, '#ship-panel', '#banner');

  await daemon.admin('end_round', { team: 2, text: 'Red held the hill for longer, and wins by 150 to 120' });
  await page.waitForSelector('#scores.whole');
  await assertLaidOut(page, '#ship-panel', '#teams li', '#question', '#scores');
  await daemon.admin('choose', { ship: 1, key: 'a', choice: 1 });
  await page.waitForSelector('#question', { state: 'hidden' });
  await assertLaidOut(page, '#ship-panel', '#teams li', '#banner', '#scores');

  await daemon.admin('ask', QUESTION);
  await page.waitForSelector('#question');
  await daemon.stop();
  await page.waitForSelector('#give-up');
  await assertLaidOut(page, '#ship-panel', '#banner', '#give-up');
});

test('nor does the mistake in a save', async (t) => {
  const file = join(folderOf(t, { 'game.lua': 'config = {}' }), 'game.lua');
  const daemon = await serve(t, { flags: ['--mode', file, '--watch'] });
  const page = await enter(t, browser, `${daemon.url}?play`, PHONE);
  writeFileSync(file, 'config = {sprites = {hero = {file = "gone.png"}}}');
  await sees(page, '#mistake', /gone\.png/);
  await assertLaidOut(page, '#ship-panel', '#minimap');
});

test('nor does any in a replay', async (t) => {
  const script = [
    ...Array.from({ length: 12 }, () => ({ cmd: 'join', name: LONG_NAME })),
    ...[1, 2].map((team) => ({ cmd: 'add_score', team, amount: 120 })),
    { cmd: 'show', key: 'revive', text: 'Reviving Ada', value: 1, max: 2 },
    { cmd: 'set_ship', ship: 1, hp: 0 },
  ].map((command) => ({ tick: 0, ...command }));
  const daemon = await serveReplay(t, script, ...setFlags({ ...RING, 'ship.auto_respawn': false }));
  const page = await enter(t, browser, `${daemon.url}?spectate`, PHONE);
  await page.waitForSelector('#banner');
  const always = ['#ship-panel', '#tools', '#teams li', '#banner', '#camera', '#timeline'];
  await assertLaidOut(page, ...always, '#labels li');
  await withWholeTable(page, ...always);
});

test('a second finger opens the scores and the menu, where Leave is in sight', async (t) => {
  const daemon = await serve(t, { set: RING });
  const page = await enter(t, browser, `${daemon.url}?play`, { ...PHONE, viewport: { width: 640, height: 280 } });
  const touch = await fingers(page);
  const thumb = [100, 200];
  await touch('touchStart', thumb);
  for (const [action, opened] of Object.entries({ scores: '#scores.whole', help: '#menu' })) {
    const button = await middleOf(page, `#tools [data-action=${action}]`);
    await touch('touchStart', thumb, button);
    await touch('touchEnd', undefined, button);
    await page.waitForSelector(opened);
  }
  await touch('touchEnd');
  await touch('touchStart', await middleOf(page, '#leave'));
  await touch('touchEnd');
  await until('the ship has gone', async () => (await daemon.world()).ships.length === 0);
});

test('a thumb that lands on Compress and slides off does not compress', async (t) => {
  const daemon = await serve(t, { set: RING });
  const page = await enter(t, browser, `${daemon.url}?play`, PHONE);
  const touch = await fingers(page);
  await touch('touchStart', await middleOf(page, '#compress-button'));
  await touch('touchMove', [400, 200]);
  await touch('touchEnd');
  await page.keyboard.down('d');
  await daemon.ship('has had a later input', (ship) => ship.move_x > 0);
  await sees(page, '#cooldown', /ready/);
  await page.tap('#compress-button');
  await sees(page, '#cooldown', /in \d+ s/);
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { PHONE, enter, fingers, launch, middleOf, pixelsLike, sees } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const GAME = { ...EMPTY_WORLD, 'ship.auto_respawn': false, 'world.intermission_s': 600, 'server.grace_s': 600 };

/** Ship 1, at rest in the middle of the world, where two units are a pixel. */
async function fly(t, { set, options } = {}) {
  const daemon = await serve(t, { set: { ...GAME, ...set } });
  const page = await enter(t, browser, `${daemon.url}?play&name=Ada`, options);
  await daemon.admin('place_ship', { ship: 1, x: 3000, y: 2000 });
  return { daemon, page };
}

/** Asks, lets `answer` act once the cards are up, and returns the choice that the server heard. */
async function ask(daemon, page, text, answer) {
  await page.evaluate(async () => {
    const { session } = (await import(document.scripts[0].src)).game;
    globalThis.chosen = new Promise((resolve) => {
      session.advance = (nowS) => {
        const fresh = Object.getPrototypeOf(session).advance.call(session, nowS);
        for (const { name, fields } of fresh ? session.scene.events : []) if (name === 'choice') resolve(fields.choice);
        return fresh;
      };
    });
  });
  await daemon.admin('ask', { ship: 1, key: 'up', text, choices: ['Damage', 'Speed', 'Hull'] });
  await sees(page, '#question-text', new RegExp(text));
  await page.waitForSelector('#cards:not(.arming)');
  await answer();
  return page.evaluate(() => globalThis.chosen);
}

const holdPad = (page, ...down) =>
  page.evaluate(async (buttons) => {
    const pressed = Array.from({ length: 16 }, (_, i) => ({ pressed: buttons.includes(i) }));
    navigator.getGamepads = () => [{ mapping: 'standard', timestamp: 1, axes: [0, 0, 0, 0], buttons: pressed }];
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  }, down);

test("actors have their type's look, flash when hit and then show their health; zones have their team's colour", async (t) => {
  const set = { 'actors.crate.color': '[0,255,255]', 'actors.crate.radius': 60, 'actors.crate.shape': 'square' };
  const { daemon, page } = await fly(t, { set });
  await daemon.admin('spawn_actor', { type: 'crate', x: 3400, y: 2000 });
  await daemon.admin('add_zone', { name: 'WWWW', x: 2500, y: 2000, radius: 150, team: 2, visible: true });
  const [crate, bar] = [
    { x: 560, y: 195, width: 80, height: 60 },
    { x: 560, y: 178, width: 80, height: 10 },
  ];
  const white = [245, 248, 250];
  const pale = [166, 255, 255];
  await until('the crate is drawn', async () => (await pixelsLike(page, [0, 255, 255], crate)) > 300);
  await until('the zone is drawn', async () => (await pixelsLike(page, [190, 72, 90])) > 30);
  assert.ok((await pixelsLike(page, white, bar)) < 10);

  await daemon.admin('pause');
  await daemon.admin('set_actor', { id: 1, hp: 5 });
  await daemon.admin('step');
  await until('it flashes', async () => (await pixelsLike(page, pale, crate)) > 1000);
  await daemon.admin('resume');
  await until('the flash is over', async () => (await pixelsLike(page, pale, crate)) < 100);
  assert.ok((await pixelsLike(page, white, bar)) > 40);
});

test("a game's text stays text, outlasts a reload, and takes the place of the ring's panels", async (t) => {
  const { daemon, page } = await fly(t);
  await daemon.admin('set_ship', { ship: 1, team: 1, max_hp: 400, hp: 100 });
  await daemon.admin('add_score', { team: 2, amount: 12 });
  await daemon.admin('show', { key: 'boss', text: '<i>Boss</i>', value: 1, max: 4 });
  await daemon.admin('ask', { ship: 1, key: 'up', text: '<i>Which</i>', choices: ['<u>a</u>', 'b'] });
  await daemon.admin('announce', { text: '<u>Wave</u>' });
  await daemon.admin('pause');
  await page.reload();
  await sees(page, '#top', /^Blue team 0\s+Red team 12\s+<i>Boss<\/i>\s+<u>Wave<\/u>$/);
  await sees(page, '#question', /<i>Which<\/i>[^]*<u>a<\/u>/);
  for (const bar of ['#labels .bar', '#health-bar'])
    assert.match(await page.getAttribute(bar, 'style'), /--share: 0.250/);
  assert.equal(await page.isVisible('#compress-button'), false);

  await daemon.admin('resume');
  await daemon.admin('set_ship', { ship: 1, hp: 0 });
  await sees(page, '#banner', /YOU DIED[^]*Waiting to be brought back/);
  await daemon.admin('end_round', { team: 2, text: '<i>Held</i>' });
  await sees(page, '#banner', /DEFEAT\s+<i>Held<\/i>/);
  assert.equal(await page.locator('i, u').count(), 0);
});

test('one who arrives after a round has timed out is told who won it, though the winner has left', async (t) => {
  const daemon = await serve(t, { set: { ...GAME, 'world.time_limit_s': 1 }, flags: ['--paused'] });
  for (const name of ['Bo', 'Cy']) await daemon.admin('join', { name });
  await daemon.admin('give_xp', { ship: 2, amount: 9 });
  await daemon.admin('step', { ticks: 70 });
  await daemon.admin('leave', { ship: 2 });
  await daemon.admin('resume');
  const page = await enter(t, browser, `${daemon.url}?play`);
  await sees(page, '#banner', /ROUND 1 OVER\s+Time is up. Cy came first with 9 points/);
});

test('keys, the mouse and a gamepad answer questions and press action buttons, while the ship flies on', async (t) => {
  const { daemon, page } = await fly(t);
  await page.keyboard.down('d');
  assert.equal(await ask(daemon, page, 'By key', () => page.keyboard.press('2')), 2);
  assert.equal(await ask(daemon, page, 'By mouse', () => page.click('#cards button:has-text("Hull")')), 3);
  const byPad = async () => {
    for (const button of [15, 12]) await holdPad(page, button);
  };
  assert.equal(await ask(daemon, page, 'By pad', byPad), 2);
  await daemon.ship('still flies, and has not fired', (ship) => ship.move_x === 127 && !ship.fire);

  const holds = (one, two) =>
    daemon.ship(`holds ${one} ${two}`, (ship) => ship.action1 === one && ship.action2 === two);
  await holdPad(page, 2, 1);
  await holds(true, true);
  await holdPad(page);
  for (const key of ['c', 'q']) await page.keyboard.down(key);
  assert.equal((await holds(false, true)).compress, false, 'there is no ring');
  await page.keyboard.up('q');
  await page.mouse.move(500, 200);
  await page.mouse.down();
  await page.mouse.down({ button: 'right' });
  await holds(true, false);
});

test('a second finger answers and presses an action button while the first steers', async (t) => {
  const { daemon, page } = await fly(t, { set: { 'abilities.dash.dash_speed': 1 }, options: PHONE });
  await daemon.admin('set_ship', { ship: 1, ability1: 'dash' });
  const touch = await fingers(page);
  const thumb = [150, 250];
  await touch('touchStart', [80, 250]);
  await touch('touchMove', thumb);
  const tap = async () => {
    const card = await middleOf(page, '#cards button:has-text("Speed")');
    await touch('touchStart', thumb, card);
    await touch('touchEnd', undefined, card);
  };
  assert.equal(await ask(daemon, page, 'By touch', tap), 2);
  await touch('touchStart', thumb, await middleOf(page, '#action-1'));
  await daemon.ship('flies and acts', (ship) => ship.move_x === 127 && ship.action1 && !ship.fire);
  await touch('touchEnd');
  await daemon.ship('is let go', (ship) => !ship.move_x && !ship.action1);
});

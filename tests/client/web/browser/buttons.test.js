import assert from 'node:assert/strict';
import { connect } from 'node:net';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { PHONE, enter, fingers, launch, middleOf, pixelsLike, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const ARENA = fileURLToPath(new URL('../../arena.lua', import.meta.url));

const browser = await launch();
after(() => browser.close());

async function play(t, body, options) {
  const daemon = await serve(t, { set: { 'ship.body': body }, flags: ['--mode', ARENA] });
  return { daemon, page: await enter(t, browser, `${daemon.url}?play`, options) };
}

/** Waits until just these of a selector's elements are on show, by their text. */
async function offers(page, selector, wanted) {
  let texts;
  const look = async () => {
    texts = await page.locator(`${selector} >> visible=true`).allInnerTexts();
    return texts.join() === wanted.join();
  };
  await until(`${selector} is ${wanted}`, look).catch(() => assert.deepEqual(texts, wanted));
}

test('keys use four abilities, whose row shows cooldowns, ammunition and a reload', async (t) => {
  const { daemon, page } = await play(t, 'gunner');
  await offers(page, '#actions bdi', ['Shotgun', 'Dash', 'Rocket', '<b>%s%n', 'Haste']);
  await offers(page, '#actions kbd', ['Click', 'E', 'Q', 'R', 'F']);
  await daemon.admin('set', { key: 'abilities.rocket.cooldown_s', value: 30 });
  for (const [i, key] of [...'eqrf'].entries()) {
    await page.waitForSelector(`#action-${i + 1}.ready`);
    await page.keyboard.press(key);
    await sees(page, `#action-${i + 1}`, /\d\d s$/);
  }
  await sees(page, '#effects', /haste \d+ s/);
  // The page predicts the effect, so the server may not have it yet.
  await until('the server has it', async () => (await daemon.world()).effects.some(({ effect }) => effect === 'haste'));
  await daemon.admin('remove_effect', { ship: 1, effect: 'haste' });
  await sees(page, '#effects', /^ward \d+ s$/);

  await sees(page, '#action-0.empty', /0$/);
  await daemon.admin('give_ammo', { ship: 1, ammo: 'shells', amount: 7 });
  await sees(page, '#action-0', /2 \+ 5/);
  await page.mouse.click(...(await middleOf(page, '#action-2')));
  await sees(page, '#action-0', /1 \+ 5/);
  await page.keyboard.down('Space');
  await sees(page, '#action-0', /reloading/);
});

test('the row and the help follow the body, and name only what it uses', async (t) => {
  const { daemon, page } = await play(t, 'knight');
  await page.keyboard.press('h');
  const rows = '#menu .for-player th';
  await offers(page, rows, ['Move', 'Aim', 'Sword', 'Dash']);
  await daemon.admin('set_ship', { ship: 1, body: 'kart' });
  await offers(page, rows, ['Move', 'Haste']);
  await offers(page, '#actions kbd', ['R']);
  await daemon.admin('set_ship', { ship: 1, body: '' });
  await offers(page, rows, ['Move', 'Aim', 'Fire']);
  await offers(page, '#actions button', []);
});

test('a strike is painted as an arc ahead of the knight', async (t) => {
  const { daemon, page } = await play(t, 'knight');
  await daemon.admin('set', { key: 'abilities.sword.color', value: [255, 0, 0] });
  await daemon.admin('set', { key: 'abilities.sword.reach', value: 200 });
  const red = (x) => pixelsLike(page, [190, 0, 0], { x, y: 125, width: 100, height: 200 });
  await daemon.admin('pause');
  await daemon.admin('step', { ticks: 2 });
  await daemon.admin('use', { ship: 1, ability: 'sword', angle: 0 });
  await daemon.admin('step');
  await until('the arc is there', async () => (await red(410)) > 100);
  assert.equal(await red(290), 0);
});

test('touch has a button for each ability, and bare ones only while the game listens', async (t) => {
  const { daemon, page } = await play(t, 'kart', PHONE);
  await offers(page, '#actions button', ['Haste']);
  const touch = await fingers(page);
  await touch('touchStart', await middleOf(page, '#action-3'));
  await touch('touchEnd');
  await sees(page, '#effects', /haste/);

  const director = connect(join(daemon.data, 'control.sock'));
  t.after(() => director.destroy());
  let heard = '';
  director.on('data', (text) => (heard += text));
  director.write('{"cmd": "subscribe", "events": ["button"]}\n');
  await offers(page, '#actions kbd', ['E', 'Q', 'F']);
  await touch('touchStart', await middleOf(page, '#action-4'));
  await touch('touchEnd');
  await until('the director hears the press', () => /"button": ?4/.test(heard));
  director.write('{"cmd": "subscribe", "events": []}\n');
  await offers(page, '#actions kbd', []);
});

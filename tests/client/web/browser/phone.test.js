import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { PHONE, enter, fingers, launch, middleOf, sees } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const SCREENS = [
  [320, 568],
  [568, 320],
  [390, 844],
  [844, 390],
];
const ARENA = fileURLToPath(new URL('../../arena.lua', import.meta.url));
const RING = { ...EMPTY_WORLD, 'ring.count': 40 };

async function assertApart(page, selectors) {
  const screen = page.viewportSize();
  await until('the page has the new size', async () => (await page.evaluate('innerWidth')) === screen.width);
  // All in one layout.
  const boxes = await page.evaluate(
    (all) => all.map((selector) => document.querySelector(selector).getBoundingClientRect().toJSON()),
    selectors,
  );
  boxes.forEach((a, i) => {
    const where = `${selectors[i]} at ${screen.width}x${screen.height}`;
    assert.ok(a.width > 0, `${where} is not shown`);
    assert.ok(a.x >= 0 && a.y >= 0 && a.x + a.width <= screen.width && a.y + a.height <= screen.height, where);
    boxes.slice(0, i).forEach((b, j) => {
      const apart = a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height;
      assert.ok(apart, `${where} covers ${selectors[j]}`);
    });
  });
}

test('on a small screen, either way up, no panel covers another or a stick, and the help opens at its top', async (t) => {
  const daemon = await serve(t, { set: RING, flags: ['--bots', '15'] });
  const page = await enter(t, browser, `${daemon.url}?play&name=${'W'.repeat(32)}`, PHONE);
  await until('the leaders are listed', async () => (await page.locator('#score-rows tr').count()) >= 5);
  const always = ['#ship-panel', '#scores', '#move-stick', '#aim-stick', '#hints', '#minimap'];
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    await assertApart(page, [...always, '#ring-panel', '#compress-button']);
    const [x, y] = await middleOf(page, '#compress-button');
    assert.ok(x > width / 2 && y < height / 2, 'Compress is away from both thumbs');

    await page.tap('#hints [data-action=scores]');
    await page.waitForSelector('#scores.whole');
    await assertApart(page, always);
    await page.tap('#hints [data-action=scores]');
    await page.waitForSelector('#scores:not(.whole)');

    await page.tap('#hints [data-action=help]');
    assert.equal(await page.locator('#menu').evaluate((menu) => menu.scrollTop), 0);
    await page.tap('#menu [data-action=help]');
  }
});

test('nor does any with five abilities, two effects, a banner or a question', async (t) => {
  const daemon = await serve(t, { set: { ...RING, 'ship.body': 'gunner' }, flags: ['--mode', ARENA] });
  const page = await enter(t, browser, `${daemon.url}?play`, PHONE);
  for (let ship = 2; ship < 8; ship++) await daemon.admin('join', { ship });
  for (const effect of ['ward', 'haste']) await daemon.admin('add_effect', { ship: 1, effect });
  await sees(page, '#effects', /haste[^]*ward|ward[^]*haste/);
  const buttons = [0, 1, 2, 3, 4].map((number) => `#action-${number}`);
  const always = ['#ship-panel', '#scores', '#move-stick', '#minimap', '#ring-panel', '#compress-button', ...buttons];
  const question = { ship: 1, key: 'a', text: 'Level 2', choices: ['Speed', 'Damage', 'Hull'] };
  const steps = {
    '#hints': () => {},
    '#banner': () => daemon.admin('pause'),
    '#question': () => daemon.admin('resume').then(() => daemon.admin('ask', question)),
  };
  for (const [last, bringOn] of Object.entries(steps)) {
    await bringOn();
    await page.waitForSelector(last);
    for (const [width, height] of SCREENS) {
      await page.setViewportSize({ width, height });
      await assertApart(page, [...always, last, ...(last === '#banner' ? [] : ['#effects'])]);
    }
  }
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

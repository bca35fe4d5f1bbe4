import assert from 'node:assert/strict';
import { after, test } from 'node:test';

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
const RING = { ...EMPTY_WORLD, 'ring.count': 40 };

async function assertApart(page, selectors) {
  const boxes = await Promise.all(selectors.map((selector) => page.locator(selector).boundingBox()));
  const screen = page.viewportSize();
  boxes.forEach((a, i) => {
    const where = `${selectors[i]} at ${screen.width}x${screen.height}`;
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
  const always = ['#ship-panel', '#scores', '#move-stick', '#aim-stick', '#hints', '#minimap', '#actions'];
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    await assertApart(page, [...always, '#ring-panel', '#compress-button']);
    const [x, y] = await middleOf(page, '#compress-button');
    assert.ok(x > width / 2 && y < height / 2, 'Compress is away from both thumbs');

    await page.tap('#hints [data-action=scores]');
    await page.waitForSelector('#scores.whole');
    await assertApart(page, always);
    await page.tap('#hints [data-action=scores]');

    await page.tap('#hints [data-action=help]');
    assert.equal(await page.locator('#menu').evaluate((menu) => menu.scrollTop), 0);
    await page.tap('#menu [data-action=help]');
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

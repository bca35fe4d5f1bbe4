import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { enter, launch, pixelsLike, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

/** Ship 1, at rest in a paused room. */
async function pose(t, options) {
  const daemon = await serve(t);
  const page = await enter(t, browser, `${daemon.url}?play&name=Ada`, options);
  await daemon.admin('place_ship', { ship: 1, x: 3000, y: 2000 });
  await daemon.admin('pause');
  await daemon.admin('step');
  return { daemon, page };
}

test('F3 draws hitboxes, at any density of pixels', async (t) => {
  const { daemon, page } = await pose(t, { deviceScaleFactor: 2 });
  await daemon.admin('spawn_asteroid', { x: 3300, y: 2100, radius: 50 });
  await daemon.admin('step');
  const [lime, rock] = [[163, 230, 53], { x: 1000, y: 450, width: 200, height: 200 }];
  assert.equal(await pixelsLike(page, lime, rock), 0);
  await page.keyboard.press('F3');
  await until('the rock is boxed', async () => (await pixelsLike(page, lime, rock)) > 200);
});

test('a death shakes the picture, unless the player asks for reduced motion', async (t) => {
  const { daemon, page } = await pose(t);
  await daemon.admin('add_zone', { x: 3000, y: 2000, hx: 400, hy: 400, team: 2, visible: true });
  await daemon.admin('set_ship', { ship: 1, hp: 0 });
  await daemon.admin('step', { ticks: 2 });
  await sees(page, '#banner', /Destroyed/i);
  const rimAt = (x) => pixelsLike(page, [190, 72, 90], { x: x - 2, y: 200, width: 4, height: 20 });
  await until('the rim is shaken aside', async () => (await rimAt(595)) > 10);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await until('the rim is in its place', async () => (await rimAt(595)) === 0);
});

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
  await daemon.admin('set_ship', { ship: 1, hp: 0 });
  await daemon.admin('step', { ticks: 2 });
  await sees(page, '#feed', /Ada died/);
  const pictureWith = async (reducedMotion) => {
    await page.emulateMedia({ reducedMotion });
    return page.locator('#stage').evaluate(async (canvas) => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      return canvas.toDataURL();
    });
  };
  await until('the still picture depends on that alone', async () => {
    const calm = await pictureWith('reduce');
    return calm !== (await pictureWith('no-preference')) && calm === (await pictureWith('reduce'));
  });
});

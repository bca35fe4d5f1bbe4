// Football, which is the game with a fixed camera.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { PHONE, enter, inGame, launch, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

/** Half its length and width, about the middle of the view. */
const PITCH = { hx: 448, hy: 224 };
const VIEW = { width: 1024, height: 680 };

async function join(t, options) {
  const set = { 'params.kick_off_s': 0, 'world.time_limit_s': 3000 };
  const daemon = await serve(t, { set, flags: ['--mode', 'football'] });
  const page = await enter(t, browser, `${daemon.url}?play&name=Ada`, options);
  await page.waitForSelector('.one-screen #hud');
  return { daemon, page };
}

const zoomOf = ({ width, height }) => Math.min(width / VIEW.width, height / VIEW.height);

/** In the page: the panels that reach into a box about the middle of the window. A thumb's stick is no panel. */
function panelsOver({ hx, hy }) {
  const meets = (from, to, middle, half) => from < middle + half - 1 && to > middle - half + 1;
  return [...document.querySelectorAll('#hud :is(.panel, button, #hints):not(.touch #action-0)')]
    .filter((panel) => {
      const { left, right, top, bottom } = panel.getBoundingClientRect();
      return meets(left, right, innerWidth / 2, hx) && meets(top, bottom, innerHeight / 2, hy);
    })
    .map((panel) => panel.closest('[id]').id);
}

test('a kick goes towards the mouse, wherever the player stands, and scores', async (t) => {
  const { daemon, page } = await join(t);
  const window = page.viewportSize();
  await daemon.admin('place_ship', { ship: 1, x: 1080, y: 220 });
  await until('the page has the ship there', () => inGame(page, (game) => game.session.scene.ownDx > 311));
  await page.mouse.move(window.width / 2 + PITCH.hx * zoomOf(window), window.height / 2);
  await daemon.ship('aims at the goal', (ship) => Math.abs(ship.heading - Math.atan2(132, 136)) < 0.02);
  await daemon.admin('set_actor', { id: 1, x: 1110, y: 225 });
  await page.mouse.down();
  await sees(page, '#tally', /Blue\s+1/);
});

for (const [options, sizes] of [
  [{}, ['1280x720', '800x450', '500x800']],
  [PHONE, ['844x390', '390x844', '568x320', '320x568']],
])
  test(`no panel covers the pitch at ${sizes.join(', ')}`, async (t) => {
    const { daemon, page } = await join(t, options);
    await daemon.admin('show', { key: 'side', ship: 1, text: 'You are Blue. Attack →' });
    await sees(page, '#labels', /Blue/);
    for (const size of sizes) {
      const [width, height] = size.split('x').map(Number);
      await page.setViewportSize({ width, height });
      const zoom = zoomOf({ width, height });
      assert.deepEqual(await page.evaluate(panelsOver, { hx: PITCH.hx * zoom, hy: PITCH.hy * zoom }), [], size);
    }
  });

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { enter, inGame, launch, pixelsLike, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const shipsSentTo = (page) =>
  inGame(page, (game) => game.session.scene.entities.ship.flatMap((ship) => (ship.status.alive ? [ship.id] : [])));

test("royale: the dead and a latecomer see with the killer's eyes, and the latecomer loses nothing", async (t) => {
  const set = { 'params.countdown_s': 1, 'params.calm_s': 1000, 'world.intermission_s': 1000 };
  const daemon = await serve(t, { set, flags: ['--mode', 'royale'] });
  const ada = await enter(t, browser, `${daemon.url}?play&name=Ada`);
  await sees(ada, '#labels', /Waiting for a rival/);
  for (const name of ['Bo', 'Cy']) await daemon.admin('join', { name });
  await sees(ada, '#labels', /3 alive/);
  const late = await enter(t, browser, `${daemon.url}?play&name=Late`);
  await sees(late, '#banner', /NEXT ROUND\s+Watching Ada/);
  assert.equal(await late.isVisible('#camera'), false);

  const { zones } = await daemon.world();
  const bush = zones.find(({ conceals, x, y }) => conceals && Math.hypot(x - 1176, y - 1224) < 50);
  await daemon.admin('place_ship', { ship: 1, x: 1536, y: 2200 });
  await daemon.admin('place_ship', { ship: 2, x: bush.x + 360, y: bush.y });
  await daemon.admin('place_ship', { ship: 3, x: bush.x, y: bush.y });
  await daemon.admin('blast', { ship: 2, x: 1536, y: 2200, radius: 10, amount: 100 });
  for (const page of [ada, late]) {
    await sees(page, '#banner', /Watching Bo/);
    await until('Bo is drawn', async () => (await shipsSentTo(page)).includes(2));
    assert.deepEqual(await shipsSentTo(page), [2]);
  }
  await daemon.admin('place_ship', { ship: 3, x: bush.x + 200, y: bush.y });
  await until('Cy is out of the bush', async () => (await shipsSentTo(late)).includes(3));

  const grassInStorm = [123, 101, 152];
  await daemon.admin('set_zone', { id: zones.find(({ name }) => name === 'Storm').id, radius: 1 });
  await daemon.admin('set', { key: 'params.storm_damage', value: 0 });
  await until('the storm is drawn', async () => (await pixelsLike(late, grassInStorm)) > 50000);

  await daemon.admin('hurt', { ship: 3, amount: 100 });
  await sees(ada, '#banner', /DEFEAT\s+Bo has the island/);
  await daemon.ship('is given to the latecomer', (ship) => ship.name === 'Late');
  await sees(late, '#action-1', /Dash/);
  await sees(late, '#banner', /BO WINS/);
});

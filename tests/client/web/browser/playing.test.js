import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { PHONE, enter, fingers, launch, pixelsLike, sees, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const WITH_RING = { ...EMPTY_WORLD, 'ring.count': 40 };

/** Ship 1, at rest in the middle of the world. */
async function fly(t, { set, options } = {}) {
  const daemon = await serve(t, { set });
  const page = await enter(t, browser, `${daemon.url}?play&name=Ada`, options);
  await daemon.admin('place_ship', { ship: 1, x: 3000, y: 2000 });
  return { daemon, page };
}

test('keys move the ship on the server, the mouse aims and fires, and C compresses', async (t) => {
  const { daemon, page } = await fly(t, { set: WITH_RING });
  await page.keyboard.down('d');
  await page.keyboard.down('ArrowUp');
  await daemon.ship('has flown up and right', (ship) => ship.x > 3050 && ship.y < 1950);
  await page.mouse.move(400, 325);
  await page.mouse.down();
  await daemon.ship('aims down and fires', (ship) => ship.aim === 16384 && ship.fire);

  await page.evaluate(() => dispatchEvent(new Event('blur')));
  await daemon.ship('is let go with the focus', (ship) => !ship.move_x && !ship.move_y && !ship.fire);
  await page.keyboard.press('c');
  await sees(page, '#compress-button', /in \d+ s\s+Drops ×1.25/);
});

test('two thumbs move and fire at once, and a tap compresses', async (t) => {
  const { daemon, page } = await fly(t, { set: WITH_RING, options: PHONE });
  const touch = await fingers(page);
  await touch('touchStart', [200, 200], [560, 220]);
  await touch('touchMove', [120, 200], [560, 150]);
  await daemon.ship('has flown left, firing up', (ship) => ship.x < 2950 && ship.aim === 49152 && ship.fire);
  await touch('touchEnd');
  await daemon.ship('is let go', (ship) => !ship.move_x && !ship.fire);
  await page.tap('#compress-button');
  await sees(page, '#cooldown', /in \d+ s/);
});

test("a gamepad's sticks reach the server", async (t) => {
  const { daemon, page } = await fly(t);
  await page.evaluate(() => {
    navigator.getGamepads = () => [
      { mapping: 'standard', timestamp: 1, axes: [0, 1, -1, 0], buttons: [{ pressed: true }] },
    ];
  });
  await daemon.ship('has flown down, firing left', (ship) => ship.y > 2050 && ship.aim === 32768 && ship.fire);
});

test('a name like <b>x</b> stays text everywhere', async (t) => {
  const daemon = await serve(t);
  const page = await visit(t, browser, daemon.url);
  await page.fill('#name', '<b>x</b>');
  await page.keyboard.press('Enter');
  await daemon.ship('has that name', (ship) => ship.name === '<b>x</b>');
  for (const place of ['#pilot', '#score-rows']) await sees(page, place, /<b>x<\/b>/);
  await daemon.admin('hurt', { ship: 1, amount: 1000 });
  await sees(page, '#feed', /<b>x<\/b> died/);
  await daemon.admin('message', { text: '<i>hello</i>' });
  await sees(page, '#feed', /<i>hello<\/i>/);
  await daemon.admin('kick', { ship: 1, reason: '<u>bye</u>' });
  await sees(page, '#refusal', /^You were removed from the room: <u>bye<\/u>/);
  assert.equal(await page.locator('b:text-is("x"), i, u').count(), 0);
});

test('orbs have a golden ring until the first pickup, which the HUD counts', async (t) => {
  const { daemon, page } = await fly(t, { options: { viewport: { width: 1280, height: 720 } } });
  const [green, gold] = [
    [74, 222, 128],
    [251, 191, 36],
  ];
  await daemon.admin('spawn_orb', { x: 3400, y: 2000, amount: 40 });
  await until('an orb is drawn in a ring', async () => (await pixelsLike(page, gold)) > 20);
  await daemon.admin('spawn_orb', { x: 3000, y: 2000, amount: 60 });
  await sees(page, '#ship-panel', /Level 1[^]*10 \/ 100[^]*60 points/);
  await until('the ring and the golden news of the level have gone', async () => (await pixelsLike(page, gold)) < 5);
  assert.ok((await pixelsLike(page, green)) > 20);
});

test('death and a round won say so, and the next round clears them', async (t) => {
  const set = {
    ...EMPTY_WORLD,
    'ring.count': 1,
    'ring.talents': 1,
    'ring.speed': 0,
    'ship.respawn_s': 600,
    'world.intermission_s': 600,
  };
  const { daemon, page } = await fly(t, { set });
  await sees(page, '#ring-panel', /Ring 100%[^]*−50% damage and XP\s+1 talent left/);
  await daemon.admin('hurt', { ship: 1, amount: 1000 });
  await sees(page, '#banner', /YOU DIED\s+Back in \d+ s/);
  await sees(page, '#cooldown', /once alive/);

  await daemon.admin('set', { key: 'ship.shield_s', value: 0 });
  await daemon.admin('new_round');
  await page.waitForSelector('#banner', { state: 'hidden' });
  const [{ x, y }] = (await daemon.world()).ring.roids;
  await daemon.admin('place_ship', { ship: 1, x, y });
  await sees(page, '#banner', /VICTORY\s+The ring is broken. Ada came first with 100 points/);
});

test('Tab, F3 and H open their panels in a full world', async (t) => {
  const daemon = await serve(t, { set: {}, flags: ['--bots', '7'] });
  const page = await enter(t, browser, `${daemon.url}?play`);
  await daemon.admin('seal_arena', { x: 3000, y: 600, half: 400 });
  await page.keyboard.press('Tab');
  await until('everybody is listed', async () => (await page.locator('#score-rows tr').count()) === 8);
  await page.keyboard.press('F3');
  await sees(page, '#figures', /round trip +\d+ ms\ndown +[1-9]\d* bytes\/s/);
  await sees(page, '#figures', /particles\s+[1-9]/);
  await page.keyboard.press('h');
  await sees(page, '#menu', /to win the round[^]*asteroid kills you[^]*Compress\s+C/);
  await page.click('#leave');
  await page.waitForSelector('#join');
});

test('the last roids are pointed to from afar, and marked in sight', async (t) => {
  const { daemon, page } = await fly(t, {
    set: { ...EMPTY_WORLD, 'ring.count': 1, 'ring.talents': 0, 'ring.speed': 0 },
  });
  const orange = [255, 122, 26];
  const [{ x, y }] = (await daemon.world()).ring.roids;
  await daemon.admin('place_ship', { ship: 1, x, y: y + 2000 });
  const above = { x: 380, y: 100, width: 40, height: 50 };
  await until('an arrow points up', async () => (await pixelsLike(page, orange, above)) > 40);
  await daemon.admin('place_ship', { ship: 1, x, y: y + 100 });
  const around = { x: 370, y: 150, width: 60, height: 50 };
  await until('the roid is ringed', async () => (await pixelsLike(page, orange, around)) > 20);
  assert.equal(await pixelsLike(page, orange, above), 0);
});

test('a gamepad of another layout, whose trigger rests at one end, leaves the aim to the mouse', async (t) => {
  const daemon = await serve(t);
  const page = await enter(t, browser, `${daemon.url}?play`);
  await page.evaluate(() => {
    globalThis.pad = { id: 'other', mapping: '', timestamp: 1, axes: [0, 0, -1, 0], buttons: [] };
    navigator.getGamepads = () => [globalThis.pad];
  });
  await page.mouse.move(400, 300);
  await daemon.ship('aims down', (ship) => ship.aim === 16384);
  await page.evaluate(() => (globalThis.pad.axes[0] = 1));
  await daemon.ship('obeys its stick', (ship) => ship.move_x === 127);
});

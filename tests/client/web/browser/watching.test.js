import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { PHONE, enter, inGame, launch, sees, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve, serveReplay, setFlags } from '../support/daemon.js';
import { badLine } from '../support/proxy.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

test('a spectator follows any player, or looks around freely', async (t) => {
  const daemon = await serve(t);
  for (const [ship, name, x] of [
    [1, 'Ada', 3000],
    [2, 'Bo', 3400],
    [3, 'Cy', 500],
  ]) {
    await daemon.admin('join', { ship, name });
    await daemon.admin('place_ship', { ship, x, y: 2000 });
  }
  const page = await visit(t, browser, daemon.url);
  await page.click('#watch');
  await sees(page, '#watching', /Ada/);
  await page.keyboard.press('q');
  await sees(page, '#watching', /Cy/);
  await page.keyboard.press('e');
  await sees(page, '#watching', /Ada/);
  await page.mouse.click(600, 225);
  await sees(page, '#pilot', /Bo/);

  await page.keyboard.down('s');
  await until('the stream has followed the camera', () => inGame(page, (game) => game.session.scene.centre.y > 2200));
  await page.keyboard.up('s');
  await sees(page, '#watching', /Free camera/);
  await page.keyboard.press('f');
  await sees(page, '#watching', /Bo/);
  assert.equal((await daemon.world()).ships.length, 3);
});

test("a replay's timeline pauses, seeks, steps and changes speed", async (t) => {
  const daemon = await serveReplay(t, [], '--bots', '2');
  const page = await enter(t, browser, `${daemon.url}?play`);
  const showsTick = (tick) => sees(page, '#tick', new RegExp(`^tick ${tick}$`));

  await page.getByRole('button', { name: 'Pause' }).click();
  await until('the replay is paused', async () => (await daemon.admin('status')).paused);
  await page.click('#seek');
  await sees(page, '#clock', /^(0:5\d|1:0\d) \/ 2:00$/);
  await page.fill('#seek', '1200');
  await showsTick(1200);
  await page.keyboard.press('.');
  await showsTick(1201);
  await page.keyboard.press('[');
  await showsTick(901);

  const [ship] = (await daemon.world()).ships;
  const { x, y } = await inGame(page, (game) => game.session.scene.centre);
  assert.ok(Math.hypot(x - ship.x, y - ship.y) <= 0.25, `the page has ${x}, ${y} for ${ship.x}, ${ship.y}`);

  for (const speed of [2, 4, 8, 16, 32, 64]) {
    await page.keyboard.press('=');
    await sees(page, '#speed', new RegExp(`^×${speed}$`));
  }
  await page.keyboard.press('Space');
  await showsTick(7200);
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  await page.keyboard.press('Home');
  await showsTick(0);
});

test('on a slow line quick presses add up, and a stepped replay has the scores of its tick', async (t) => {
  const script = [
    { tick: 0, cmd: 'join', name: 'Ada' },
    { tick: 1201, cmd: 'give_xp', ship: 1, amount: 42 },
  ];
  const daemon = await serveReplay(t, script, ...setFlags(EMPTY_WORLD));
  const line = await badLine(t, daemon.http, { delayMs: 150 });
  const page = await enter(t, browser, `${line.url}?spectate`, { ...PHONE, viewport: { width: 568, height: 320 } });
  for (const key of ['p', 'Home', ']', ']', ']', ']', '=', '=', '=']) await page.keyboard.press(key);
  await sees(page, '#speed', /^×8$/);
  await sees(page, '#tick', /^tick 1200$/);
  await sees(page, '#score-rows', /Ada\s+0$/);
  for (const key of ['.', '.']) await page.keyboard.press(key);
  await sees(page, '#score-rows', /Ada\s+42$/);

  assert.ok((await page.locator('#seek').boundingBox()).width > 200);
  await page.setViewportSize({ width: 320, height: 568 });
  assert.ok((await page.locator('#seek').boundingBox()).width > 200);
});

test('a jump counts from where the replay has got to, and Play works after it has paused itself', async (t) => {
  const daemon = await serveReplay(t, [{ tick: 0, cmd: 'join', name: 'Ada' }], ...setFlags(EMPTY_WORLD));
  const page = await enter(t, browser, `${daemon.url}?spectate`);
  const showsTick = (tick) => sees(page, '#tick', new RegExp(`^tick ${tick}$`));
  for (const key of ['p', 'Home', ']']) await page.keyboard.press(key);
  await showsTick(300);
  await daemon.admin('step', { ticks: 900 });
  await showsTick(1200);
  await page.keyboard.press(']');
  await showsTick(1500);

  await page.fill('#seek', '7199');
  await showsTick(7199);
  await page.keyboard.press('Space');
  await showsTick(7200);
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await until('it has begun again', () => inGame(page, ({ session }) => session.scene.playheadTick < 7000));
});

test('a seek keeps the announcement and the cause of a death, however long ago, but not the feed', async (t) => {
  const script = [
    { tick: 0, cmd: 'join', ship: 1, name: 'Ada' },
    { tick: 0, cmd: 'place_ship', ship: 1, x: 500, y: 500 },
    { tick: 3000, cmd: 'spawn_bullet', x: 400, y: 500, vx: 600, damage: 1000 },
    { tick: 4000, cmd: 'announce', text: 'Half time' },
  ];
  const rules = { ...EMPTY_WORLD, 'ship.auto_respawn': false, 'ship.pvp': true };
  const daemon = await serveReplay(t, script, ...setFlags(rules));
  const page = await enter(t, browser, `${daemon.url}?spectate`);
  await page.keyboard.press('p');
  for (const tick of [4100, 3050]) {
    await page.fill('#seek', String(tick));
    await sees(page, '#tick', new RegExp(`^tick ${tick}$`));
    await sees(page, '#banner', /Ada got shot/);
    assert.equal(await page.textContent('#announcement'), tick > 4000 ? 'Half time' : '');
    assert.equal(await page.textContent('#feed'), '');
  }
});

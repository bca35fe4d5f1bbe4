// The shipped games, each shortened by its params and played to its end.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { enter, launch, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const GAMES = fileURLToPath(new URL('../../../../configs/games.json', import.meta.url));

const browser = await launch();
after(() => browser.close());

/** Ship 1, alone in one of the rooms that scripts/run serves. */
async function join(t, room) {
  const daemon = await serve(t, { set: { 'server.default_room': room }, flags: ['--config', GAMES, '--bots', '0'] });
  await daemon.admin('set', { key: 'world.intermission_s', value: 1000 });
  const page = await enter(t, browser, `${daemon.url}?play&name=Ada&room=${room}`);
  return { daemon, page };
}

test('survivors: an upgrade, the nova, and a boss that is shot dead', async (t) => {
  const { daemon, page } = await join(t, 'survivors');
  await daemon.admin('set_ship', { ship: 1, hp: 1e6 });
  await sees(page, '#labels', /Wave \d+ of 10/);
  assert.match(await page.textContent('#goal'), /^Survivors Outlast .* revive them\.$/);

  await daemon.admin('give_xp', { ship: 1, amount: 12 });
  await sees(page, '#question', /Upgrade 1/);
  await page.waitForSelector('#cards:not(.arming)');
  await page.keyboard.press('2');
  await until('the question is answered', async () => (await daemon.world()).questions.length === 0);

  await sees(page, '#action-1.ready', /Nova/);
  await page.keyboard.press('e');
  await sees(page, '#action-1', /Nova\s+\d+ s/);

  await daemon.admin('set', { key: 'params.boss_hp', value: 30 });
  await daemon.admin('set', { key: 'actors.boss.speed', value: 0 });
  await daemon.admin('set', { key: 'params.waves', value: 0 });
  await sees(page, '#labels', /Boss/);
  const boss = (await daemon.world()).actors.find((actor) => actor.type === 'boss');
  await daemon.admin('place_ship', { ship: 1, x: boss.x, y: boss.y + 300 });
  await page.mouse.move(400, 120);
  await page.keyboard.down('Space');
  await sees(page, '#banner', /VICTORY\s+The boss is dead/);
});

test('crypt: a player picks a class, walks to the shop and buys a potion', async (t) => {
  const { daemon, page } = await join(t, 'crypt');
  await sees(page, '#question', /Choose your hero/);
  await page.waitForSelector('#cards:not(.arming)');
  await page.keyboard.press('3');
  await sees(page, '#action-1', /Frost/);

  await daemon.admin('place_ship', { ship: 1, x: 1656, y: 2290 });
  for (let coin = 0; coin < 21; coin++) await daemon.admin('spawn_actor', { type: 'coin', x: 1656, y: 2290 });
  await sees(page, '#labels', /21 gold/);
  await page.keyboard.down('w');
  await sees(page, '#question', /A potion: 20 gold/);
  await page.waitForSelector('#cards:not(.arming)');
  await page.keyboard.press('2');
  await sees(page, '#action-2', /Potion\s+3/);
  await sees(page, '#labels', /\b1 gold/);
});

test('teams: a player flies onto the hill, and holds it to the score limit', async (t) => {
  const { daemon, page } = await join(t, 'teams');
  await daemon.admin('set', { key: 'params.score_limit', value: 2 });
  await daemon.ship('is Blue', (ship) => ship.team === 1);
  await daemon.admin('set_ship', { ship: 1, speed: 0.2 });
  await daemon.admin('place_ship', { ship: 1, x: 1080, y: 750 });
  await page.keyboard.down('d');
  await sees(page, '#banner', /VICTORY\s+Blue wins, 2 to 0/);
  await sees(page, '#score-headings', /^#\s+Player\s+K\w*\s+D\w*\s+S\w*$/);
  assert.doesNotMatch(await page.innerText('#hud'), /Level|XP|talent/);
});

test('under --watch the page shows what is wrong with a save, until the next good one', async (t) => {
  const folder = mkdtempSync(joinPath(tmpdir(), 'orrery-watch-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = joinPath(folder, 'game.lua');
  const save = (text) => writeFileSync(file, `function on.tick() cmd.show{key = "k", text = ${text}} end`);
  save('"first"');
  const daemon = await serve(t, { flags: ['--mode', file, '--watch'] });
  const page = await enter(t, browser, `${daemon.url}?play`);
  await sees(page, '#labels', /first/);

  save('"<b>unclosed\n');
  await sees(page, '#mistake', /game\.lua:1: unfinished string.*<b>unclosed/);
  save('"second"');
  await sees(page, '#labels', /second/);
  await until('the error is gone', () => page.evaluate(() => document.getElementById('mistake').hidden));
});

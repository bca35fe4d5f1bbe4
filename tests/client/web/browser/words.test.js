// What the HUD takes from the game.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { enter, launch, sees } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';

const browser = await launch();
after(() => browser.close());

const GAME = { ...EMPTY_WORLD, 'ship.auto_respawn': false, 'world.intermission_s': 900, 'ship.shield_s': 0 };

async function play(t, set) {
  const daemon = await serve(t, { set: { ...GAME, ...set } });
  return { daemon, page: await enter(t, browser, `${daemon.url}?play&name=Ada`) };
}

test('a game that sets nothing shows nothing of the asteroid game, until it gives XP', async (t) => {
  const { daemon, page } = await play(t);
  await page.keyboard.press('Tab');
  await page.keyboard.press('h');
  await sees(page, '#score-headings', /^#\s+Player\s+D\w*\s+S\w*$/);
  await sees(page, '#menu', /How to play/);
  assert.doesNotMatch(await page.innerText('body'), /asteroid|ring|ship|hull|pilot|XP|level|talent|compress|volume/i);
  await daemon.admin('give_xp', { ship: 1, amount: 1 });
  await sees(page, '#ship-panel', /Level 0/);
});

test("the help, the panels and the banners are the game's", async (t) => {
  const { daemon, page } = await play(t, {
    'game.title': '<i>Crypt</i>',
    'game.help': 'Find the key. Then run.',
    'game.panels': '["score","teams"]',
    'game.team_names': '["Knights","Ghouls"]',
    'game.death_message': 'Slain',
    'game.victory_message': 'Escaped',
    'game.defeat_message': 'Entombed',
  });
  await daemon.admin('set_ship', { ship: 1, team: 1 });
  await daemon.admin('add_score', { team: 2 });
  await sees(page, '#tally', /Knights 0\s*Ghouls 1/);
  assert.equal(await page.textContent('#goal'), '<i>Crypt</i> Find the key.');
  assert.equal(await page.textContent('#help-text'), 'Find the key. Then run.');
  for (const panel of ['#health-gauge', '#minimap', '#scores']) assert.equal(await page.isVisible(panel), false, panel);

  await daemon.admin('set_ship', { ship: 1, hp: 0 });
  await sees(page, '#banner[data-tone=bad]', /^SLAIN/);
  for (const [ending, tone, words] of [
    [{ team: 1 }, 'good', /^ESCAPED\s+Knights wins/],
    [{ team: 2 }, 'bad', /^ENTOMBED\s+Ghouls wins/],
    [{ victory: true }, 'good', /^ESCAPED\s+Next/],
    [{ defeat: true }, 'bad', /^ENTOMBED\s+Next/],
  ]) {
    await daemon.admin('end_round', ending);
    await sees(page, '#banner', words);
    assert.equal(await page.getAttribute('#banner', 'data-tone'), tone);
    await daemon.admin('new_round');
  }
});

test('a label that comes back keeps its place, and the table counts kills', async (t) => {
  const { daemon, page } = await play(t, { 'ship.pvp': true, 'ship.damage': 1000, 'ship.join_shield_s': 0 });
  for (const [key, text, shown] of [
    ['z', 'First', /^First$/],
    ['a', 'Second', /^First\s+Second$/],
    ['z', '', /^Second$/],
    ['z', 'Back', /^Back\s+Second$/],
  ]) {
    await daemon.admin('show', { key, text });
    await sees(page, '#labels', shown);
  }
  await daemon.admin('join', { ship: 2, name: 'Bo' });
  for (const ship of [1, 2]) await daemon.admin('place_ship', { ship, x: 2900 + 100 * ship, y: 2000 });
  await page.keyboard.press('Tab');
  await page.keyboard.down('Space');
  await sees(page, '#score-rows', /Ada\s+1\s+0\s+\d+\s+2\s+Bo\s+0\s+1/);
});

test('the dead are told whom they watch and offered no ability, and a latecomer when they play', async (t) => {
  const set = { 'world.late_join': 'watch', 'abilities.dash.dash_speed': 1 };
  const { daemon, page } = await play(t, set);
  await daemon.admin('join', { ship: 2, name: 'Bo' });
  await daemon.admin('set_ship', { ship: 1, ability1: 'dash' });
  await page.waitForSelector('#action-1');
  await daemon.admin('set_ship', { ship: 1, hp: 0 });
  await daemon.admin('set_camera', { ship: 1, follow: 2 });
  await sees(page, '#banner', /^YOU DIED\s+Watching Bo\.$/);
  assert.equal(await page.isVisible('#action-1'), false);
  await sees(page, '#score-rows .marked', /Ada/);

  await daemon.admin('set_round', { open: false });
  const late = await enter(t, browser, `${daemon.url}?play&name=Cy`);
  await sees(late, '#banner', /^YOU PLAY IN THE NEXT ROUND\s+Watching/);
  await daemon.admin('new_round');
  await sees(late, '#pilot', /Cy/);
  await late.keyboard.down('d');
  await daemon.ship('is flown by the latecomer', (ship) => ship.name === 'Cy' && ship.move_x > 0);
});

test('a game with sounds has a volume and a mute, which outlast a reload', async (t) => {
  const file = fileURLToPath(new URL('../../../../modes/sounds/alert.wav', import.meta.url));
  const { page } = await play(t, { 'sounds.alert.file': file });
  const volume = () => page.evaluate(async () => (await import(document.scripts[0].src)).stage.mixer.volume);
  await page.waitForSelector('#mute');
  await page.keyboard.press('h');
  await page.fill('#volume', '0.4');
  assert.equal(await volume(), 0.4);
  await page.click('#menu-mute');
  await page.reload();
  await page.waitForSelector('#mute[aria-pressed=true]');
  assert.equal(await volume(), 0);
  await page.keyboard.press('m');
  assert.equal(await volume(), 0.4);
});

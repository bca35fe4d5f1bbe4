import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { enter, launch, sees, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { TICKET_KEY, ticketFor } from '../support/tickets.js';
import { until } from '../support/until.js';

const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), 'orrery-lobby-'));
after(() => browser.close());
after(() => rmSync(folder, { recursive: true }));

const config = join(folder, 'config.json');
writeFileSync(config, JSON.stringify({ rooms: { main: {}, duel: { copies: 2, ship: { capacity: 2 } } } }));

const serveRooms = (t, set = {}, env = {}) =>
  serve(t, { set: { ...EMPTY_WORLD, 'server.grace_s': 600, ...set }, flags: ['--config', config], env });
const playersIn = async (daemon, room) => (await daemon.admin('players', { room })).players;
const row = (room) => `#room-list [data-room="${room}"]`;
const SMALL = { viewport: { width: 480, height: 320 } };
const CLIPBOARD = { ...SMALL, permissions: ['clipboard-read', 'clipboard-write'] };

async function copiedInvitation(page) {
  await page.click('#invite');
  await sees(page, '#invite', /Copied/);
  return page.evaluate(() => navigator.clipboard.readText());
}

test('the page opens on the rooms; the address and the HUD follow the choice, and Leave frees the ship', async (t) => {
  const daemon = await serveRooms(t);
  const page = await visit(t, browser, daemon.url, SMALL);
  await sees(page, row('duel'), /duel[^]*0 of 2 players/);
  assert.equal(await page.isVisible('#private'), false);
  await page.click(`${row('duel')} .play`);
  await sees(page, '#room-name', /^duel$/);
  assert.equal(page.url(), `${daemon.url}?room=duel`);

  await page.keyboard.press('h');
  await page.click('#leave');
  await until('the ship has gone', async () => (await playersIn(daemon, 'duel')).length === 0);
  await sees(page, '#play', /Quick play/);
  assert.equal(page.url(), daemon.url);
  await page.click(`${row('main')} .watch`);
  await sees(page, '#watching', /Free camera/);
});

test('Quick play joins the most people, in a new copy once theirs is full, and a reload stays there', async (t) => {
  const daemon = await serveRooms(t);
  await enter(t, browser, `${daemon.url}?play#room=duel`, SMALL);
  await daemon.admin('join', { room: 'duel' });
  const page = await visit(t, browser, daemon.url, SMALL);
  await sees(page, row('duel'), /1 of 2 players/);
  await page.click('#play');
  await sees(page, '#room-name', /^duel-2$/);
  await daemon.admin('give_xp', { room: 'duel-2', ship: 1, amount: 7 });
  await page.reload();
  await sees(page, '#ship-panel', /7 points/);
});

test('a private room has its game and is not listed, and Invite copies a link that brings a friend', async (t) => {
  const daemon = await serveRooms(t, { 'server.rooms_on_join': 1 });
  const host = await visit(t, browser, `${daemon.url}?name=Ada`, CLIPBOARD);
  await host.click(`${row('duel')} .private`);
  await sees(host, '#room-name', /^duel--\w{8}$/);
  const room = await host.innerText('#room-name');
  const link = await copiedInvitation(host);
  assert.equal(link, `${daemon.url}?room=${room}`);
  assert.equal((await daemon.admin('config', { room })).config.ship.capacity, 2);

  const friend = await visit(t, browser, link, SMALL);
  await sees(friend, '#room-list', /duel/);
  await sees(friend, '#invitation', new RegExp(`^You are invited to .*the room ${room}\\.$`));
  assert.equal(await friend.locator('#room-list li').count(), 2);
  await friend.click('#play');
  await until('both are in it', async () => (await playersIn(daemon, room)).length === 2);

  await friend.waitForSelector('#hud');
  await friend.keyboard.press('h');
  await friend.click('#leave');
  await friend.click('#private');
  await sees(friend, '#refusal', /^Refused: no more private rooms/);
  await friend.fill('#room', `${room}x`);
  await friend.click('#play');
  await sees(friend, '#refusal', /^Refused: there is no room/);
});

test('a closed server shows no rooms, a ticket chooses one, and Invite works without the clipboard API', async (t) => {
  const access = { 'server.join_access': 'ticket', 'server.spectate_access': 'ticket' };
  const daemon = await serveRooms(t, access, { ORRERY_TICKET_KEY: TICKET_KEY });
  const page = await visit(
    t,
    browser,
    `${daemon.url}#ticket=${ticketFor('u1', { room: 'duel', name: 'Ada' })}`,
    CLIPBOARD,
  );
  await sees(page, '#play', /Play in duel/);
  assert.equal(await page.isVisible('#rooms'), false);
  await page.click('#play');
  await sees(page, '#pilot', /Ada/);
  await page.evaluate(() => (navigator.clipboard.writeText = undefined));
  assert.equal(await copiedInvitation(page), `${daemon.url}?room=duel`);

  await daemon.admin('ban', { user: 'u1', reason: 'cheating' });
  await sees(page, '#refusal', /banned from this server: cheating/);
});

test('the right password shows the rooms, and a wrong one is tried only once', async (t) => {
  const daemon = await serveRooms(t, { 'server.address_wrong_passwords_max': 2 }, { ORRERY_PASSWORD: 'sesame' });
  const page = await visit(t, browser, daemon.url);
  await page.fill('#secret', 'barley');
  await page.click('#unlock');
  await sees(page, '#refusal', /the password is wrong/);
  await page.waitForResponse(/rooms$/);
  assert.equal(await page.isVisible('#rooms'), false);
  await page.fill('#secret', 'sesame');
  await page.click('#unlock');
  await page.click(`${row('duel')} .play`);
  await sees(page, '#room-name', /^duel$/);
  await page.goBack();
  await sees(page, row('duel'), /1 of 2 players/);
});

test('Back leads to the list and then away, and Forward to the same ship', async (t) => {
  const daemon = await serveRooms(t);
  const page = await visit(t, browser, 'about:blank', SMALL);
  await page.goto(`${daemon.url}?room=duel&play`);
  await page.waitForSelector('#hud');
  await page.reload();
  await page.waitForSelector('#hud');
  await page.goBack();
  await sees(page, '#play', /Quick play/);
  assert.equal(page.url(), daemon.url);
  await page.goForward();
  await sees(page, '#room-name', /^duel$/);
  assert.equal((await playersIn(daemon, 'duel')).length, 1);

  await page.keyboard.press('h');
  await page.click('#leave');
  await until('the history is at the list', () => page.evaluate(() => history.state?.view === 'list'));
  await page.goBack();
  assert.equal(page.url(), 'about:blank');
});

test('each room keeps its ship while the tab is in another', async (t) => {
  const daemon = await serveRooms(t);
  const page = await enter(t, browser, `${daemon.url}?room=main&name=Ada&play`, SMALL);
  for (const room of ['duel', 'main', 'duel']) {
    await page.goto(`${daemon.url}?room=${room}`);
    await page.click('#play');
    await sees(page, '#room-name', new RegExp(`^${room}$`));
    const ships = (await playersIn(daemon, room)).map(({ ship, name, away }) => [ship, name, away]);
    assert.deepEqual(ships, [[1, 'Ada', false]]);
  }
});

test("an invitation shows all of its room's name", async (t) => {
  const daemon = await serveRooms(t);
  const page = await visit(t, browser, `${daemon.url}?room=${'W'.repeat(32)}`, {
    viewport: { width: 320, height: 568 },
  });
  await sees(page, '#invitation', /invited to the room W{32}/);
  for (const part of ['#invitation', '#play'])
    assert.ok(await page.locator(part).evaluate((element) => element.scrollWidth <= element.clientWidth), part);
});

test('on a phone 320 pixels wide, the lobby fits and Quick play is in sight', async (t) => {
  const daemon = await serveRooms(t, { 'server.rooms_on_join': 2 });
  await daemon.admin('create', { name: 'W'.repeat(32), listed: true });
  const page = await visit(t, browser, daemon.url, {
    viewport: { width: 320, height: 568 },
    hasTouch: true,
    isMobile: true,
  });
  await sees(page, '#room-list', /WWW/);
  assert.equal(await page.locator('#lobby').evaluate((lobby) => lobby.scrollWidth), 320);
  const { y, height } = await page.locator('#play').boundingBox();
  assert.ok(y + height < 568);
});

test('a latecomer watches and then plays, and a room that would refuse one offers no Play', async (t) => {
  const daemon = await serveRooms(t, {
    'world.late_join': 'watch',
    'world.intermission_s': 0.1,
  });
  await enter(t, browser, `${daemon.url}?play`, SMALL);
  await daemon.admin('set_round', { open: false });
  const page = await enter(t, browser, `${daemon.url}?play&name=Bo`, SMALL);
  await page.waitForSelector('body[data-role=spectator]', { state: 'attached' });
  await daemon.admin('end_round');
  await page.waitForSelector('body[data-role=player]', { state: 'attached' });
  await daemon.admin('set', { key: 'world.late_join', value: 'refuse' });
  await daemon.admin('new_round');
  await daemon.admin('set_round', { open: false });
  await page.reload();
  await sees(page, '#pilot', /Bo/);

  const visitor = await visit(t, browser, daemon.url, SMALL);
  await sees(visitor, `${row('main')} .ways`, /^Watch$/);
});

test("a row has its game's title and the start of its help, and says what becomes of latecomers", async (t) => {
  const game = { title: 'Tag <b>', help: 'Do not be it. Touch somebody to pass it on.' };
  const rooms = {
    yard: { game, world: { late_join: 'watch' } },
    cup: { game: { help: 'é'.repeat(300) }, world: { late_join: 'refuse' } },
    plain: {},
  };
  const path = join(folder, 'words.json');
  writeFileSync(path, JSON.stringify({ rooms }));
  const daemon = await serve(t, { flags: ['--config', path] });
  const page = await visit(t, browser, daemon.url);
  await sees(page, row('yard'), /^Tag <b>\s+Do not be it\.\s+yard · 0 of[^]*Latecomers watch/);
  await sees(page, row('cup'), /^cup\s+é+…\s[^]*Nobody can join/);
  assert.doesNotMatch(await page.innerText('#lobby'), /ship|asteroid|\bring|shoot|\bfly/i);
  await daemon.admin('set', { room: 'plain', key: 'game.title', value: 'Hopscotch' });
  await sees(page, row('plain'), /^Hopscotch/);
});

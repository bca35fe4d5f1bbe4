import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { enter, launch, middleOf, sees, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { TICKET_KEY, ticketFor } from '../support/tickets.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const PATIENT = { ...EMPTY_WORLD, 'server.grace_s': 600 };

const guarded = (t, access) =>
  serve(t, {
    set: { ...PATIENT, 'server.join_access': access, 'server.spectate_access': access },
    env: access === 'ticket' ? { ORRERY_TICKET_KEY: TICKET_KEY } : { ORRERY_PASSWORD: 'sesame' },
  });

async function reload(page) {
  await page.reload();
  await page.waitForSelector('#hud');
}

test('a reload keeps the ship of one who came by a link and then changed room, name and role', async (t) => {
  const daemon = await serve(t, { set: PATIENT });
  await daemon.admin('create', { name: 'duel' });
  const page = await enter(t, browser, `${daemon.url}?room=main&name=Ada&spectate`);
  await page.keyboard.press('h');
  await page.click('#leave');
  await page.fill('#name', 'Bo');
  await page.fill('#room', 'duel');
  await page.click('#play');
  await sees(page, '#pilot', /Bo/);
  await daemon.admin('give_xp', { room: 'duel', ship: 1, amount: 7 });
  await reload(page);
  await sees(page, '#ship-panel', /Bo[^]*7 points/);
  assert.equal(await page.getAttribute('body', 'data-role'), 'player');
});

test("a spectator's ticket outlasts a reload", async (t) => {
  const daemon = await guarded(t, 'ticket');
  const page = await enter(t, browser, `${daemon.url}?spectate#ticket=${ticketFor('ada', { role: 'spectator' })}`);
  await reload(page);
  await sees(page, '#watching', /Free camera/);
});

test("a new ticket in an open tab is used, and takes back only its own user's ship", async (t) => {
  const daemon = await guarded(t, 'ticket');
  const page = await enter(t, browser, `${daemon.url}?play#ticket=${ticketFor('ada')}`);
  const flies = async (user, key) => {
    await until('the ticket is taken', () => !page.url().includes('ticket'));
    await page.waitForSelector('#hud');
    await page.keyboard.down(key);
    await daemon.ship(`of ${user} obeys`, (ship) => ship.user === user && ship.move_x === (key === 'd' ? 127 : -127));
    await page.keyboard.up(key);
    return (await daemon.world()).ships.length;
  };
  await page.goto(`${page.url()}#ticket=${ticketFor('ada', { again: true })}`);
  assert.equal(await flies('ada', 'd'), 1);
  await page.goto(`${page.url()}#ticket=${ticketFor('bo')}`);
  assert.equal(await flies('bo', 'a'), 2);
  await page.goto(`${daemon.url}?play#ticket=${ticketFor('cy')}`);
  assert.equal(await flies('cy', 'd'), 3);
});

test('a ticket that was cut off is called that, and can be replaced', async (t) => {
  const daemon = await guarded(t, 'ticket');
  const ticket = ticketFor('ada', { padding: 'x'.repeat(400) });
  const page = await visit(t, browser, `${daemon.url}?play#ticket=${ticket.slice(0, 300)}`);
  await sees(page, '#refusal', /ticket is not valid. It may have been cut off/);
  await page.fill('#secret', ticket);
  await page.keyboard.press('Enter');
  await daemon.ship('has joined', (ship) => ship.user === 'ada');
});

test('Enter after the password does what was first asked for', async (t) => {
  const daemon = await guarded(t, 'password');
  const page = await visit(t, browser, daemon.url);
  await page.click('#watch');
  await sees(page, '#refusal', /password/);
  await page.keyboard.type('sesame\n');
  await sees(page, '#watching', /Free camera/);
  assert.deepEqual((await daemon.world()).ships, []);
});

test('two quick Enters join once', async (t) => {
  const daemon = await serve(t, { set: PATIENT });
  const page = await visit(t, browser, daemon.url);
  await page.fill('#name', 'Ada');
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));
  await page.locator('#play').evaluate((button) => [button.click(), button.click()]);
  await page.waitForSelector('#hud');
  assert.equal(sockets.length, 1);
});

test('clicks and keys that go on after a kick join nothing and type nothing', async (t) => {
  const daemon = await serve(t, { set: PATIENT });
  const page = await visit(t, browser, `${daemon.url}?name=Ada`);
  const button = await middleOf(page, '#room-list .play');
  await page.clock.install();
  await page.mouse.click(...button);
  await page.waitForSelector('#hud');
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));

  // The page's time moves only as the test says, so that a slow machine is not taken for a calm player.
  await page.clock.pauseAt(Date.now() + 3600_000);
  await daemon.admin('kick', { ship: 1 });
  await until('the form is back', () => page.clock.runFor(20).then(() => page.isVisible('#refusal')));
  for (let round = 0; round < 4; round++) {
    await page.mouse.click(...(await middleOf(page, '#room-list .play')));
    await page.keyboard.type('wd \n');
    await page.clock.runFor(600);
  }
  await page.clock.resume();
  await page.waitForSelector('#play:not([inert])');
  await page.keyboard.type('wd');
  await sees(page, '#refusal', /^You were removed from the room/);
  assert.deepEqual([await page.inputValue('#name'), sockets.length], ['Ada', 0]);
  await page.click('#room-list .play');
  await page.waitForSelector('#hud');
});

test('a tab in a pasted name is a space', async (t) => {
  const daemon = await serve(t);
  const page = await visit(t, browser, daemon.url);
  await page.locator('#name').focus();
  await page.keyboard.insertText('Ada\tLovelace\t');
  await page.click('#play');
  await daemon.ship('has the name', (ship) => ship.name === 'Ada Lovelace');
});

test("a link's ticket outlasts a reload before Play", async (t) => {
  const daemon = await guarded(t, 'ticket');
  const page = await visit(t, browser, `${daemon.url}#ticket=${ticketFor('ada', { room: 'main' })}`);
  await sees(page, '#play', /Play in main/);
  assert.equal(page.url(), daemon.url);
  await page.reload();
  await sees(page, '#play', /Play in main/);
  await page.click('#play');
  await daemon.ship('has joined', (ship) => ship.user === 'ada');
});

test('a player who was away past the grace period is told that the ship is new', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'server.grace_s': 0 } });
  const page = await enter(t, browser, `${daemon.url}?play`);
  const address = page.url();
  await page.goto('about:blank');
  await until('the ship has gone', async () => (await daemon.world()).ships.length === 0);
  await page.goto(address);
  await sees(page, '#banner', /STARTING AGAIN\s+You were away too long/);
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { enter, launch, sees, visit } from '../support/browser.js';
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

test('two quick Enters join once, and a key that is held through a kick types nothing', async (t) => {
  const daemon = await serve(t, { set: PATIENT });
  const page = await visit(t, browser, daemon.url);
  await page.fill('#name', 'Ada');
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket));
  await page.locator('#play').evaluate((button) => [button.click(), button.click()]);
  await page.waitForSelector('#hud');
  assert.equal(sockets.length, 1);

  await page.keyboard.down('w');
  await daemon.admin('kick', { ship: 1 });
  await sees(page, '#refusal', /Disconnected/);
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('w');
  await page.keyboard.up('w');
  await page.keyboard.type('m');
  assert.equal(await page.inputValue('#name'), 'Adam');
});

test('a player who was away past the grace period is told that the ship is new', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'server.grace_s': 0 } });
  const page = await enter(t, browser, `${daemon.url}?play`);
  const address = page.url();
  await page.goto('about:blank');
  await until('the ship has gone', async () => (await daemon.world()).ships.length === 0);
  await page.goto(address);
  await sees(page, '#banner', /NEW SHIP\s+You were away too long/);
});

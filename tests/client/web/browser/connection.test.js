import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { enter, inGame, launch, sees, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { badLine, underPath } from '../support/proxy.js';
import { TICKET_KEY, ticketFor } from '../support/tickets.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const colourOf = (page, selector) => page.locator(selector).evaluate((element) => getComputedStyle(element).color);

test('the same ship comes back after a cut line, a restart of the server and a reload', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'server.grace_s': 600 } });
  const line = await badLine(t, daemon.http);
  const page = await visit(t, browser, line.url);
  await page.click('#play');
  await page.waitForSelector('#hud');
  await daemon.admin('give_xp', { ship: 1, amount: 7 });
  const steers = async (key, moveX) => {
    await page.keyboard.down(key);
    await daemon.ship(`obeys ${key}`, (ship) => ship.id === 1 && ship.xp === 7 && ship.move_x === moveX);
    await page.keyboard.up(key);
  };

  line.cut();
  await steers('d', 127);

  await daemon.stop();
  await sees(page, '#banner', /RECONNECTING…\s+Attempt \d+\. .*shutting down/);
  await daemon.start();
  await steers('a', -127);

  await page.reload();
  await page.waitForSelector('#hud');
  await steers('d', 127);
  assert.equal((await daemon.world()).ships.length, 1);
});

test('the form asks for the password, and explains each refusal', async (t) => {
  const set = { ...EMPTY_WORLD, 'server.join_access': 'password', 'ship.capacity': 1 };
  const daemon = await serve(t, { set, env: { ORRERY_PASSWORD: 'open sésame' } });
  const page = await visit(t, browser, daemon.url);
  const attempt = async (field, text) => {
    await page.fill(field, text);
    await page.click('#play');
  };
  await sees(page, '#secret-row', /^Password$/);
  await attempt('#name', 'é'.repeat(17));
  assert.match(await page.locator('#name').evaluate((input) => input.validationMessage), /too long by 1 character/);
  await attempt('#name', 'Ada');
  await sees(page, '#refusal', /^Playing here needs a password\.$/);
  const asking = await colourOf(page, '#refusal');
  await attempt('#secret', 'open barley');
  await sees(page, '#refusal', /^Refused: the password is wrong$/);
  assert.notEqual(await colourOf(page, '#refusal'), asking);
  await page.fill('#room', 'nowhere');
  await attempt('#secret', 'open sésame');
  await sees(page, '#refusal', /^Refused: .*room/);
  await daemon.admin('join', { ship: 1 });
  await attempt('#room', '');
  await sees(page, '#refusal', /^Refused: the room is full$/);
  await daemon.admin('leave', { ship: 1 });
  await page.click('#play');
  await daemon.ship('has joined', (ship) => ship.name === 'Ada');
});

test('the list says when the server is not there, and offers no room until it is back', async (t) => {
  const daemon = await serve(t);
  const page = await visit(t, browser, daemon.url);
  await sees(page, '#room-list', /Play/);
  await daemon.stop();
  await sees(page, '#server-news', /cannot be reached/);
  assert.equal(await page.locator('#room-list button:visible').count(), 0);
  await page.click('#play');
  await sees(page, '#refusal', /cannot be reached/);
  await daemon.start();
  await sees(page, '#room-list', /Play/);
  assert.equal(await page.innerText('#server-news'), '');
});

test('one who is kicked, or whose room is closed, during a cut is told that and gets no new ship', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'server.grace_s': 600, 'server.rooms_on_join': 2 } });
  await daemon.admin('create', { name: 'duel' });
  const line = await badLine(t, daemon.http);
  const page = await enter(t, browser, `${line.url}?play&room=duel`);
  const duringCut = async (cmd, fields) => {
    const mend = line.sever();
    await sees(page, '#banner', /Reconnecting/i);
    await daemon.admin(cmd, { room: 'duel', ...fields });
    mend();
  };
  await duringCut('kick', { ship: 1, reason: 'no spawn camping' });
  await sees(page, '#refusal', /^You were removed from the room: no spawn camping$/);
  assert.deepEqual((await daemon.admin('players', { room: 'duel' })).players, []);

  await page.click('#play');
  await page.waitForSelector('#hud');
  await duringCut('close');
  await sees(page, '#refusal', /^Disconnected: room 'duel' is closed$/);
  await page.click('#play');
  await sees(page, '#refusal', /^Refused: room 'duel' is closed$/);
  assert.equal((await daemon.admin('rooms')).rooms.length, 1);
});

test('a drain is told to those who play and to those who come back, and the list offers no way in', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'server.grace_s': 600 } });
  const player = await enter(t, browser, `${daemon.url}?play`);
  await daemon.admin('drain');
  await sees(player, '#banner', /The server stops after this round\./);
  await daemon.admin('drain', { seconds: 900 });
  await sees(player, '#banner', /The server stops after this round, within [89]\d\d s\./);
  await player.reload();
  await sees(player, '#banner', /The server stops after this round, within/);

  const visitor = await visit(t, browser, daemon.url);
  await sees(visitor, '#server-news', /shutting down/);
  await sees(visitor, '#room-list', /Closing after this round/);
  assert.equal(await visitor.locator('#join button:visible:enabled').count(), 0);
});

test("a ban ends by the player's own clock", async (t) => {
  const daemon = await serve(t, { env: { ORRERY_TICKET_KEY: TICKET_KEY } });
  const place = { locale: 'en-GB', timezoneId: 'Asia/Kolkata' };
  const page = await enter(t, browser, `${daemon.url}?play#ticket=${ticketFor('ada')}`, place);
  await daemon.admin('ban', { user: 'ada', seconds: 3600, reason: 'cheating' });
  const [{ expires }] = (await daemon.admin('bans')).bans;
  const clock = new Date(Date.parse(expires) + 5.5 * 3600_000).toISOString().slice(11, 19);
  await sees(page, '#refusal', new RegExp(`banned from this server until .*${clock} .*: cheating$`));
});

test('a ticket in a link lets a player into its room, and leaves the address', async (t) => {
  const daemon = await serve(t, {
    set: { ...EMPTY_WORLD, 'server.join_access': 'ticket' },
    env: { ORRERY_TICKET_KEY: TICKET_KEY },
  });
  await daemon.admin('create', { name: 'duel' });
  const ticket = ticketFor('ada', { room: 'duel' });
  const page = await enter(t, browser, `${daemon.url}?room=duel&play#ticket=${ticket}`);
  assert.equal((await daemon.admin('players', { room: 'duel' })).players[0].user, 'ada');
  assert.match(page.url(), /\?room=duel&play=?$/);
});

test('the page works under a path of a reverse proxy', async (t) => {
  const daemon = await serve(t);
  const proxy = await underPath(t, daemon.http, '/games/orrery/');
  const page = await enter(t, browser, `${proxy.url}games/orrery/?play&name=Ada`);
  await sees(page, '#pilot', /Ada/);
});

/** Runs in the page. For each frame: the camera's speed as drawn, and as it would be if the newest snapshot were. */
function recordSpeeds(game, count) {
  const frames = [];
  const draw = game.frame;
  let last = null;
  return new Promise((resolve) => {
    game.frame = (nowS) => {
      draw.call(game, nowS);
      const now = { nowS, x: game.session.scene.centre.x, newestTick: game.session.scene.newestTick };
      const elapsedS = last && nowS - last.nowS;
      if (last)
        frames.push({
          drawn: (now.x - last.x) / elapsedS / 300,
          naive: (now.newestTick - last.newestTick) / elapsedS / 60,
        });
      last = now;
      if (frames.length === count) resolve(frames);
    };
  }).finally(() => delete game.frame);
}

test('with 100 ms of delay and jitter, motion stays smooth', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'world.width': 1e6 } });
  const line = await badLine(t, daemon.http, { delayMs: 100, jitterMs: 50 });
  const page = await enter(t, browser, `${line.url}?play`, { viewport: { width: 320, height: 180 } });
  await daemon.admin('place_ship', { ship: 1, x: 1000, y: 2000 });
  await page.keyboard.down('d');
  await daemon.ship('is at top speed', (ship) => ship.x > 1600 && ship.x < 1e5);
  await until('the page has measured the delay', () =>
    inGame(page, (game) => game.link.client.status.roundTripS >= 0.1),
  );

  // A busy machine stalls the server or the page, which no buffer hides, so the worst frames do not count.
  await until('most frames keep within 12% of the true speed, and nearer to it than snapshots do', async () => {
    const frames = await inGame(page, recordSpeeds, 40);
    const usual = (which) => frames.map((frame) => Math.abs(frame[which] - 1)).sort((a, b) => a - b)[30];
    t.diagnostic(`usual error in speed: ${usual('drawn').toFixed(3)} drawn, ${usual('naive').toFixed(3)} unbuffered`);
    return usual('drawn') < 0.12 && usual('naive') > 2 * usual('drawn');
  });
});

test('from far away the ship is drawn ahead of the snapshots, F3 says so, and F4 switches that off', async (t) => {
  const daemon = await serve(t);
  const line = await badLine(t, daemon.http, { delayMs: 75, jitterMs: 10 });
  const page = await enter(t, browser, `${line.url}?play`, { viewport: { width: 640, height: 360 } });
  const ticksAhead = () => inGame(page, ({ session }) => session.scene.poseTick - session.scene.newestTick);
  await page.keyboard.press('F3');
  await sees(page, '#figures', /prediction\s+on[^]*late inputs/);
  await until('the picture is a round trip ahead', async () => (await ticksAhead()) > 8);
  await page.keyboard.press('F4');
  await sees(page, '#figures', /prediction\s+off/);
  await until('the picture is behind', async () => (await ticksAhead()) <= 0);
});

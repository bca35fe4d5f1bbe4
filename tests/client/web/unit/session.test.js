import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Session } from '../../../../client/web/model/session.js';
import { bannerFor, clockTime } from '../../../../client/web/model/words.js';
import { COMPRESS, DEATH, ORB, PICKUP, SHIP, snapshot, welcome } from '../support/messages.js';

const roster = {
  ships: [1, 2],
  roster: [
    [1, 'Ada', '', false],
    [2, 'Io', '', true],
  ],
};
const arrival = snapshot(0, {
  entered: [
    [0, SHIP, 1, [], [1]],
    [1, ORB, 0, [0, 40, 700], [5]],
  ],
  state: { follow: 1 },
});

/** A paused session, which draws each message as it comes. */
function sessionAfter(...messages) {
  const session = new Session(welcome);
  for (const message of [[7, { replay: true, paused: true }], [10, roster], arrival, ...messages]) {
    session.receive(message, 0);
    session.advance(0);
  }
  return session;
}

function words(session, link = { state: 'open' }) {
  const banner = bannerFor(link, session);
  return banner && `${banner.title} ${banner.detail}`.replace(/[\u2068\u2069]/g, '');
}

test('pickups in quick succession add up in one popup', () => {
  const pickup = (tick, ship, xp) => snapshot(tick, { events: [[1, PICKUP, ship, xp]] });
  const run = [pickup(10, 1, 3), pickup(20, 2, 100), pickup(60, 1, 4)];
  assert.equal(sessionAfter(...run).effects.xpPopup.xp, 7);
  assert.equal(sessionAfter(...run, pickup(600, 1, 2)).effects.xpPopup.xp, 2);
});

test('a compression sends a shard from each orb up to the ring', () => {
  const band = [10, { ring_top: 250, ring_height: 100 }];
  const { effects } = sessionAfter(band, snapshot(1, { gone: [1], events: [[1, COMPRESS, 2, 5, 1]] }));
  const shards = effects.flourishes.filter(({ shape }) => shape === 'shard');
  assert.deepEqual(
    shards.map(({ x, y, size }) => [x, y, y - size]),
    [[40, 700, 300]],
  );
});

test('a reset gives every particle back, and forgets the entities and the players', () => {
  const session = sessionAfter(snapshot(1, { bursts: [[1, 'hit', 0, 0, 0, 0, 255, 1, [0, 0, 0, 16, 500]]] }));
  assert.equal(session.effects.particles.liveCount, 1);
  for (const message of [[8, 0], snapshot(0)]) session.receive(message, 0);
  session.advance(0);
  assert.deepEqual(
    [session.effects.particles.liveCount, session.scene.entities.ship, session.overview.ranking],
    [0, [], []],
  );
});

test('overviews are merged, and players that are no longer listed are forgotten', () => {
  const ranking = (...overviews) =>
    sessionAfter(...overviews.map((each) => [10, each])).overview.ranking.map(({ name }) => name);
  assert.deepEqual(ranking({ scores: [[2, 50, 1, 0, 0]] }, { roids: 3 }), ['Io', 'Ada']);
  assert.deepEqual(ranking({ ships: [1] }), ['Ada']);
});

test('each state says so in words', () => {
  const death = snapshot(60, { changed: [[0]], events: [[1, DEATH, 1, 'bullet', 2]], state: { hud: [0, 180] } });
  const ending = (result) => [10, { round: 3, phase: 'intermission', phase_end_tick: 600, result }];
  const retrying = { state: 'reconnecting', attempts: 2, trouble: { message: 'The connection was lost.' } };
  assert.equal(words(sessionAfter()), null);
  assert.equal(words(null, { state: 'connecting' }), 'Connecting… Waiting for the server.');
  assert.equal(words(sessionAfter(), retrying), 'Reconnecting… Attempt 2. The connection was lost.');
  assert.equal(words(sessionAfter(death)), 'Destroyed You got shot by Io. Back in 2 s.');
  const due = snapshot(60, { changed: [[0]], state: { hud: [0, 60] } });
  assert.equal(words(sessionAfter(due)), 'Destroyed Back in 1 s.');
  assert.equal(
    words(sessionAfter(ending({ reason: 'ring_broken', name: 'Io', score: 1500 }))),
    'Round 3 won The ring is broken. Io came first with 1,500 points. Next round in 10 s.',
  );
  assert.match(words(sessionAfter(ending({ reason: 'time' }))), /^Round 3 over Time is up/);
  assert.match(words(sessionAfter(ending({ team: 2, text: 'Held it' }))), /^Red team wins Held it\nNext/);
  assert.match(words(sessionAfter(ending({ reason: 'command', ship: 9, name: 'Gone' }))), /^Gone wins Next/);
  assert.equal(words(sessionAfter(snapshot(60, { changed: [[0]] }))), 'Destroyed Waiting to be brought back.');
  assert.match(words(sessionAfter([7, { replay: false }])), /^Paused/);
});

test('times read as a clock does', () => {
  assert.deepEqual([0, 59.9, 61, 3600, 36_065].map(clockTime), ['0:00', '0:59', '1:01', '1:00:00', '10:01:05']);
});

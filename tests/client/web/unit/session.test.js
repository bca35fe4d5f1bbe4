import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Session } from '../../../../client/web/model/session.js';
import { bannerFor, clockTime } from '../../../../client/web/model/words.js';
import { DEATH, SHIP, snapshot, welcomed } from '../support/messages.js';

const roster = {
  ships: [1, 2],
  roster: [
    [1, 'Ada', '', false],
    [2, 'Io', '', true],
  ],
};
const arrival = snapshot(0, {
  entered: [[0, SHIP, 1, [0], [0, 0, 1]]],
  state: { follow: 1 },
});

/** A paused session, which draws each message as it comes. */
function sessionAfter(...messages) {
  const { client, say } = welcomed();
  const session = new Session(client);
  for (const message of [[7, { replay: true, paused: true }], [10, roster], arrival, ...messages]) {
    assert.ok(say(message));
    session.advance(0);
  }
  return session;
}

function words(session, link = { state: 'open' }) {
  const banner = bannerFor(link, session);
  return banner && `${banner.title} ${banner.detail}`.replace(/[\u2068\u2069]/g, '');
}

test('the feed has events, messages and refusals, until time jumps', () => {
  const told = [
    snapshot(1, { events: [[1, DEATH, 2, 'asteroid']] }),
    [11, 'Wave 2'],
    [0, { code: 'not_allowed', message: 'No.', fatal: false }],
  ];
  const feed = (...messages) =>
    sessionAfter(...messages).notices.map(({ text }) => text.replace(/[\u2068\u2069]/g, ''));
  assert.deepEqual(feed(...told), ['Io flew into an asteroid', 'Wave 2', 'No.']);
  assert.deepEqual(feed(...told, [8, 0], snapshot(0)), []);
});

test('each state says so in words', () => {
  const respawningAt = (tick) => [0, 0, 0, 0, 0, 0, 0, tick];
  const death = snapshot(60, {
    changed: [[0]],
    state: { hud: respawningAt(180), death: ['bullet', 2] },
  });
  const ending = (result) => [10, { round: 3, phase: 'intermission', phase_end_tick: 600, result }];
  const retrying = { state: 'reconnecting', attempts: 2, trouble: { message: 'The connection was lost.' } };
  assert.equal(words(sessionAfter()), null);
  assert.equal(words(null, { state: 'connecting' }), 'Connecting… Waiting for the server.');
  assert.equal(words(sessionAfter(), retrying), 'Reconnecting… Attempt 2. The connection was lost.');
  assert.equal(words(sessionAfter(death)), 'You died You got shot by Io. Back in 2 s.');
  const struck = snapshot(60, { changed: [[0]], state: { death: ['strike', 2] } });
  assert.match(words(sessionAfter(struck)), /You got struck down by Io/);
  const due = snapshot(60, { changed: [[0]], state: { hud: respawningAt(60) } });
  assert.equal(words(sessionAfter(due)), 'You died Back in 1 s.');
  assert.equal(
    words(sessionAfter(ending({ reason: 'ring_broken', name: 'Io', score: 1500 }))),
    'Victory The ring is broken. Io came first with 1,500 points. Next round in 10 s.',
  );
  assert.match(words(sessionAfter(ending({ reason: 'time' }))), /^Round 3 over Time is up/);
  assert.match(words(sessionAfter(ending({ reason: 'time', draw: true }))), /^Draw Time is up/);
  assert.match(words(sessionAfter(ending({ reason: 'ring_broken', draw: true }))), /^Victory .* is shared/);
  assert.match(words(sessionAfter(ending({ team: 2, text: 'Held it' }))), /^Defeat Held it\nNext/);
  assert.match(words(sessionAfter(ending({ reason: 'command', ship: 9, name: 'Gone' }))), /^Defeat Gone wins. Next/);
  assert.equal(words(sessionAfter(snapshot(60, { changed: [[0]] }))), 'You died Waiting to be brought back.');
  assert.match(words(sessionAfter([7, { replay: false, paused: true }])), /^Paused/);
});

test('the banner of a death soon gets out of the way', () => {
  const session = sessionAfter(snapshot(60, { changed: [[0]] }));
  const isSmall = () => bannerFor({ state: 'open' }, session).small;
  assert.equal(isSmall(), false);
  session.advance(1000);
  assert.equal(isSmall(), true);
});

test('times read as a clock does', () => {
  assert.deepEqual([0, 59.9, 61, 3600, 36_065].map(clockTime), ['0:00', '0:59', '1:01', '1:00:00', '10:01:05']);
});

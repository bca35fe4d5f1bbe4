import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Mirror } from '../../../../client/web/lib/mirror.js';
import { ORB, PICKUP, ROID, SHIP, snapshot, welcome } from '../support/messages.js';

function mirrorOf(...snapshots) {
  const mirror = new Mirror(welcome);
  snapshots.forEach((each) => mirror.apply(each));
  return { mirror, at: (tick) => mirror.sample(tick, 1000).entities };
}

const ship = (...motion) => [0, SHIP, 1, [0, ...motion], [1, 'Ada']];

test('a change of course is blended between its two snapshots', () => {
  const { at } = mirrorOf(snapshot(0, { entered: [ship(100, 0, 60)] }), snapshot(6, { moved: [[0, 0, 112, 6, 120]] }));
  assert.deepEqual(
    [0, 1.5, 3, 6, 7].map((tick) => at(tick).ship[0].pose.x),
    [100, 103, 106, 112, 114],
  );
});

test('a respawn jumps, and is not drawn on its way', () => {
  const { at } = mirrorOf(snapshot(0, { entered: [ship(100)] }), snapshot(2, { moved: [[0, 0, 900]] }));
  assert.deepEqual(
    [1, 1.99, 2].map((tick) => at(tick).ship[0].pose.x),
    [100, 100, 900],
  );
});

test('a heading turns the short way round', () => {
  const { at } = mirrorOf(
    snapshot(0, { entered: [ship(0, 0, 0, 0, 6.2)] }),
    snapshot(2, { moved: [[0, 0, 0, 0, 0, 0, 0.1]] }),
  );
  assert.ok(Math.cos(at(1).ship[0].pose.heading) > 0.99);
});

test('what has gone or changed stays until the picture gets there, though its handle is used again', () => {
  const later = { gone: [1], entered: [[1, ROID, 0, [0, 5], [3]]], changed: [[0]] };
  const { at } = mirrorOf(snapshot(0, { entered: [ship(), [1, ORB, 0, [], [9]]] }), snapshot(4, later));
  const summary = (entities) => [entities.orb.length, entities.roid.length, entities.ship[0].status.alive];
  assert.deepEqual(summary(at(3.9)), [1, 0, 1]);
  assert.deepEqual(summary(at(4)), [0, 1, 0]);
});

test('of two snapshots of one tick, as in a paused room, the later holds', () => {
  const { mirror, at } = mirrorOf(
    snapshot(5, { entered: [ship()] }),
    snapshot(5, { gone: [0], state: { camera: [7, 8] } }),
  );
  assert.deepEqual(at(5).ship, []);
  assert.deepEqual(mirror.sample(5, 1000).centre, { x: 7, y: 8 });
});

test('roids ride the ring across the seam, either way', () => {
  const xAfterASecond = (speed) =>
    mirrorOf(snapshot(0, { entered: [[0, ROID, 0, [0, 500], []]], state: { ring: [0, 100, speed] } })).at(60).roid[0]
      .pose.x;
  assert.equal(xAfterASecond(450), 50);
  assert.equal(xAfterASecond(-650), 950);
});

test('an event comes once, when the picture reaches it', () => {
  const { mirror } = mirrorOf(
    snapshot(10, {
      events: [
        [3, PICKUP, 1, 5],
        [1, PICKUP, 1, 6],
      ],
    }),
  );
  const taken = [7.9, 8, 9, 10, 11].map((tick) => mirror.takeEffects(tick).events.map((event) => event.xp));
  assert.deepEqual(taken, [[], [5], [], [6], []]);
});

test('items, keys and events of a later release are skipped', () => {
  const parts = {
    entered: [[0, ORB, 0, [0, 1, 2, 0, 0, 99], [9, 'more'], 'more']],
    events: [[1, 77]],
    state: { more: 1 },
  };
  const { mirror, at } = mirrorOf([...snapshot(1, parts), 'more']);
  assert.deepEqual(at(1).orb[0].status, { amount: 9 });
  assert.deepEqual(mirror.takeEffects(1).events, []);
});

test('a hidden tab, which draws nothing, does not hoard the past', () => {
  const { mirror, at } = mirrorOf(snapshot(0, { entered: [[0, ORB, 0, [], []]] }));
  for (let tick = 1; tick <= 20_000; tick++)
    mirror.apply(snapshot(tick, { gone: [0], entered: [[0, ORB, 0, [], [tick]]], events: [[1, PICKUP]] }));
  assert.ok(mirror.size < 2000, `it holds ${mirror.size} things`);
  assert.deepEqual(
    at(20_000).orb.map((orb) => orb.status.amount),
    [20_000],
  );
});

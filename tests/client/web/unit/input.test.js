import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Gamepads } from '../../../../client/web/input/gamepad.js';
import { welcomed } from '../support/messages.js';

const idle = { moveX: 0, moveY: 0, aim: 0, buttons: 0 };

test("an intent is put in the protocol's ranges", () => {
  const { client, sent } = welcomed();
  client.steer({ moveX: 1, moveY: -1, aim: -Math.PI / 2, buttons: 1 }, 0);
  client.steer({ ...idle, moveX: 0.5, aim: 2 * Math.PI, buttons: 2 }, 1);
  assert.deepEqual(
    sent.map((message) => message.slice(2)),
    [
      [90, -90, 49152, 1],
      [64, 0, 0, 2],
    ],
  );
});

test('a fast screen sends no more than the server can use, and never drops a press or a stop', () => {
  const { client: pilot, sent } = welcomed();
  for (let frame = 0; frame < 360; frame++) pilot.steer({ ...idle, moveX: 1, aim: frame / 100 }, frame / 360);
  assert.ok(sent.length >= 50 && sent.length <= 70, `${sent.length} inputs`);

  sent.length = 0;
  for (const intent of [{ moveX: 1, buttons: 1 }, { moveX: 1 }, {}, {}]) pilot.steer({ ...idle, ...intent }, 1);
  pilot.steer(idle, 9);
  assert.deepEqual(
    sent.map((message) => message.slice(2)),
    [
      [127, 0, 0, 1],
      [127, 0, 0, 0],
      [0, 0, 0, 0],
    ],
  );
});

test("a gamepad's sticks have a dead zone, and a held button acts once", () => {
  const actions = [];
  const gamepads = new Gamepads((action) => actions.push(action));
  const read = (axes, down) => {
    const buttons = Array.from({ length: 16 }, (_, button) => ({ pressed: down.includes(button) }));
    return gamepads.read([null, { mapping: 'standard', timestamp: 1, axes, buttons }]);
  };
  assert.deepEqual(read([0.1, 0.1, 0.1, 0], [8]), { move: { x: 0, y: 0 }, aim: null, buttons: 0 });
  assert.deepEqual(read([1, 0, 0, 1], [3, 6, 7, 8]), {
    move: { x: 1, y: 0 },
    aim: Math.PI / 2,
    buttons: 7,
  });
  assert.deepEqual(actions, ['scores']);
  assert.deepEqual(
    [2, 1, 5, 11, 13].map((button) => read([], [button]).buttons),
    [4, 8, 16, 32, 32],
  );
});

// The recorded stream that is published for testing decoders, against what the C client makes of it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Session } from '../../../../client/web/model/session.js';
import { decode } from '../../../../client/web/lib/msgpack.js';
import { Type } from '../../../../client/web/lib/protocol.js';

const LISTS = {
  ship: 'ships',
  orb: 'orbs',
  asteroid: 'asteroids',
  bullet: 'bullets',
  debris: 'debris',
  terrain: 'terrain',
  roid: 'roids',
};

const example = (name) => readFileSync(new URL(`../../../../examples/${name}`, import.meta.url));

function* messagesIn(bytes) {
  for (let at = 0; at < bytes.length; at += 4 + bytes.readUInt32BE(at))
    yield decode(bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at)));
}

/** The lines nest their lists, name their parts, and have true and false for 1 and 0. */
function flatten(value) {
  if (typeof value === 'object') return Object.values(value).flatMap(flatten);
  return [typeof value === 'boolean' ? Number(value) : value];
}

function assertFields(ours, theirs, place) {
  for (const [name, value] of Object.entries(theirs)) {
    const [actual, expected] = [ours[name], value].map((each) =>
      each === 0 || each === '' || each === false ? [] : flatten(each),
    );
    const alike = (a = 0, b = 0) => a === b || Math.abs(a - b) < 1e-4;
    const same = [...actual, ...expected].every((_, i) => alike(actual[i], expected[i]));
    assert.ok(same, `${place}: ${name} is ${actual}, not ${expected}`);
  }
}

test('every snapshot of the recorded stream decodes to its line', () => {
  const lines = example('stream.jsonl')
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const kindsMet = new Set();
  let session;
  for (const message of messagesIn(example('stream.bin'))) {
    if (message[0] === Type.WELCOME) session = new Session(message[1]);
    else session.receive(message, 0);
    if (message[0] !== Type.SNAPSHOT) continue;

    const line = lines.shift();
    const scene = session.mirror.sample(message[1], session.tunables['world.width']);
    const { tick, centre, state } = scene;
    assertFields(
      { tick, follow: state.follow, camera: centre },
      { tick: line.tick, follow: line.follow, camera: line.camera },
      `tick ${tick}`,
    );
    assertFields(state.hud, line.hud, `tick ${tick}, HUD`);
    for (const [kind, list] of Object.entries(LISTS)) {
      assert.equal(scene.entities[kind].length, line[list].length, `tick ${tick}: ${list}`);
      for (const expected of line[list]) {
        const { id, handle, motion, pose, status } = scene.entities[kind].find(
          (entity) => entity.handle === expected.handle,
        );
        assertFields({ id, handle, ...motion, ...pose, ...status }, expected, `tick ${tick}, ${kind} ${id}`);
        kindsMet.add(kind);
      }
    }
    const { events, bursts } = session.mirror.takeEffects(tick);
    assert.deepEqual([events.length, bursts.length], [line.events.length, line.bursts.length], `tick ${tick}`);
    events.forEach((event, i) =>
      assertFields({ ...event, tick: event.tick - 1 }, line.events[i], `tick ${tick}, event`),
    );
  }
  assert.deepEqual(lines, []);
  assert.deepEqual([...kindsMet].sort(), Object.keys(LISTS).sort());
});

// What the wrapper adds to the core.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { decode } from '@msgpack/msgpack';

import { core } from '../../../../client/web/lib/core.js';
import { Client, Picture, Shape } from '../../../../client/web/lib/index.js';
import { ORB, SHIP, snapshot, welcomed } from '../support/messages.js';

const PAUSED = [7, { replay: true, paused: true, first_tick: 0, last_tick: 1000 }];

test('the hello carries every option, and one that cannot be sent is an error', () => {
  const hello = { name: 'Zoë', room: 'den', password: 'den', ticket: '\ufefft', token: 'k' };
  Object.assign(hello, { any: true, existing: true, listed: true });
  const helloFor = (options) => {
    let sent;
    new Client(options, (bytes) => (sent = decode(bytes)[1])).connect();
    return sent;
  };
  const usual = { protocol: 1, ids: true, snapshot_rate: 60 };
  assert.deepEqual(helloFor(hello), { ...hello, ...usual, particles: true, predict: true, step: 3 });
  assert.deepEqual(helloFor({ predict: false, particles: false, snapshot_rate: 5 }), { ...usual, snapshot_rate: 5 });
  for (const name of ['é'.repeat(17), 'a\0b']) assert.throws(() => helloFor({ name }), RangeError);
});

test('a scene stays as it was, and shares the lists that have not changed', () => {
  const { client, say } = welcomed();
  const entered = [
    [0, SHIP, 1, [0, 80], [0, 0, 1, 0, 0, 'Ada']],
    [1, ORB, 7, [0], [0, 5]],
  ];
  say(PAUSED, [10, { ships: [1] }], snapshot(0, { entered, state: { labels: [['k', 'Gold', 1, 0]] } }));
  const first = client.frame(0);
  say(snapshot(1, { gone: [0], state: { labels: [['k', 'Lead', 2, 0]] } }));
  const second = client.frame(0);
  assert.deepEqual([first.entities.ship[0].status.name, first.entities.ship[0].pose.x], ['Ada', 10]);
  assert.deepEqual([first.labels[0].text, second.labels[0].text], ['Gold', 'Lead']);
  assert.ok(second.players === first.players && second.tunables === first.tunables);
  assert.deepEqual([second.entities.orb.length, client.frame(0, { brief: true }).entities.orb.length], [1, 0]);
});

test('a picture has the shapes of the last frame, and refuses one that later bytes have outdated', () => {
  const { client, say } = welcomed();
  const picture = new Picture();
  const window = { width: 320, height: 180 };
  const sky = picture.draw(null, window);
  const view = { 'world.view_width': 320, 'world.view_height': 180 };
  say([9, view], PAUSED, snapshot(0, { entered: [[0, SHIP, 1, [0], [160, 0, 1, 0, 0, 'Zoë']]] }));
  client.frame(0);
  const { world, stamps } = picture.draw(client, window);
  const { first, count, x } = world.shapes.find(({ kind }) => kind === Shape.TEXT);
  assert.deepEqual([new TextDecoder().decode(world.text.subarray(first, first + count)), x], ['Zoë', 160]);
  assert.ok(world.shapes.length > sky.world.shapes.length && stamps[0].shapes.length > 0);
  client.frame(0);
  assert.equal(picture.draw(client, window).stamps, stamps);
  say(snapshot(1, { gone: [0] }));
  assert.throws(() => picture.draw(client, window), /out of date/);
});

test('each request goes out at once', () => {
  const { client, sent, say } = welcomed();
  say(PAUSED, snapshot(0, { state: { question: [3, 'gift', 'Which?', ['A', 'B'], 0, 0] } }));
  client.frame(0);
  sent.length = 0;
  client.choose(2);
  client.look(0);
  client.look({ x: 1, y: 2 });
  client.play({ seek: 99.7, step: -1 });
  assert.deepEqual([client.sendMessage('hi'), client.sendMessage('x'.repeat(1025))], [true, false]);
  client.leave();
  assert.deepEqual(sent, [
    [12, { key: 'gift', choice: 2, question: 3 }],
    [6, { follow: 0 }],
    [6, { x: 1, y: 2 }],
    [7, { seek: 100 }],
    [7, { step: -1 }],
    [11, 'hi'],
    [13],
  ]);
  assert.equal(client.askedPlayback.tick, 99);
});

test('a destroyed client gives its memory back, and says so if it is used', () => {
  const live = () => {
    const { client, say } = welcomed({ name: 'Ada' });
    say(PAUSED, snapshot(0, { events: [[1, 0, 1, 5]] }));
    client.frame(0);
    client.destroy();
    return client;
  };
  assert.throws(() => live().frame(0), /destroyed/);
  const size = core.memory.buffer.byteLength;
  for (let i = 0; i < 500; i++) live();
  assert.equal(core.memory.buffer.byteLength, size);
});

test('a damaged or oversized stream ends one client with an error, and no other', () => {
  const bystander = welcomed();
  for (const [bytes, cause] of [
    [[0x7f, 0, 0, 0], /over the limit/],
    [[0, 0, 0, 5, 0xdd, 0xff, 0xff, 0xff, 0xff], /more items than there are bytes/],
  ]) {
    const client = new Client({}, () => {}, { framed: true });
    assert.equal(client.receive(Uint8Array.from(bytes), 0), false);
    assert.equal(client.status.errorCode, 'bad_server');
    assert.match(client.status.errorMessage, cause);
  }
  assert.ok(bystander.say(snapshot(0)) && bystander.client.frame(0));
});

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { decode, encode } from '@msgpack/msgpack';

import { Link } from '../../../../client/web/lib/link.js';
import { welcome } from '../support/messages.js';

/** A link over pretend sockets, on a clock that the test moves. */
function linkUp(t) {
  t.mock.timers.enable();
  t.mock.method(performance, 'now', () => Date.now());
  const sockets = [];
  const openSocket = () => {
    const socket = { sent: [], send: (bytes) => socket.sent.push(decode(bytes)), close() {} };
    sockets.push(socket);
    return socket;
  };
  const link = new Link(openSocket, { name: 'Ada' }, () => {});
  const say = (message) => sockets.at(-1).onmessage({ data: encode(message).slice().buffer });
  const wait = (seconds) => Array.from({ length: seconds }, () => t.mock.timers.tick(1000));
  return { link, sockets, say, wait };
}

test('a lost connection is tried again, with the token', (t) => {
  const { link, sockets, say, wait } = linkUp(t);
  say([2, welcome]);
  sockets[0].onclose();
  assert.equal(link.state, 'reconnecting');
  wait(1);
  sockets[1].onopen();
  const [[, { name, token }]] = sockets[1].sent;
  assert.deepEqual([name, token], ['Ada', 'first']);
  say([2, { ...welcome, token: 'second' }]);
  assert.deepEqual([link.state, link.client.status.token, link.client.status.shipReplaced], ['open', 'second', true]);
});

test('a client that has left does not come back for another ship', (t) => {
  const { link, sockets, say, wait } = linkUp(t);
  say([2, welcome]);
  link.client.leave();
  sockets[0].onclose();
  wait(10);
  assert.deepEqual([link.state, sockets.length], ['closed', 1]);
});

test('a connection that goes silent is given up, and one that answers pings is not', (t) => {
  const { link, sockets, say, wait } = linkUp(t);
  say([2, welcome]);
  for (let second = 0; second < 30; second++) {
    wait(1);
    say(sockets[0].sent.at(-1));
  }
  assert.equal(link.state, 'open');
  wait(10);
  assert.deepEqual([link.state, link.trouble.message], ['reconnecting', 'The server has stopped answering.']);
});

for (const [name, messages, state] of [
  ['a full room, at first', [[0, { code: 'room_full', retry: true }]], 'refused'],
  [
    'a shutdown',
    [
      [2, welcome],
      [0, { code: 'shutting_down', retry: true }],
    ],
    'reconnecting',
  ],
  [
    'a kick',
    [
      [2, welcome],
      [0, { code: 'kicked', retry: false }],
    ],
    'refused',
  ],
  [
    'an error that is not fatal',
    [
      [2, welcome],
      [0, { code: 'not_allowed', fatal: false }],
    ],
    'open',
  ],
  [
    'a type from a later release',
    [
      [2, welcome],
      [99, 'news'],
    ],
    'open',
  ],
  ['something that is no message', [[2, welcome], 'hello?'], 'refused'],
]) {
  test(`after ${name}, the link is ${state}`, (t) => {
    const { link, sockets, say, wait } = linkUp(t);
    messages.forEach(say);
    wait(2);
    assert.deepEqual([link.state, sockets.length], [state, state === 'reconnecting' ? 2 : 1]);
  });
}

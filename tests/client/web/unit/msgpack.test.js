import assert from 'node:assert/strict';
import { test } from 'node:test';

import * as reference from '@msgpack/msgpack';

import { decode, encode } from '../../../../client/web/lib/msgpack.js';

const edges = [5, 7, 8, 15, 16, 31, 32, 52].flatMap((bits) => [2 ** bits - 1, 2 ** bits, 2 ** bits + 1]);
const lengths = [0, 1, 15, 16, 31, 32, 255, 256, 65535, 65536];
const values = [
  ...[null, true, false, 0, 0.25, -1e-9, 1e300, '\ufeffné 🚀', [[], {}, [{ a: [1] }]]],
  ...edges.flatMap((number) => [number, -number]),
  ...lengths.map((length) => 'x'.repeat(length)),
  ...lengths.map((length) => Array(length).fill(-3)),
  ...lengths.map((length) => Object.fromEntries(Array.from({ length }, (_, i) => [`k${i}`, i]))),
];

test('reads what the reference library writes', () => {
  for (const value of [...values, ...lengths.map((length) => new Uint8Array(length).fill(7))])
    assert.deepEqual(decode(reference.encode(value)), value);
  assert.equal(decode(reference.encode(1.5, { forceFloat32: true })), 1.5);
});

test('writes what the reference library reads', () => {
  for (const value of values) assert.deepEqual(reference.decode(encode(value)), value);
});

test('a message that is cut anywhere, or goes on, is refused', () => {
  const bytes = reference.encode([4, 70000, { name: 'Ada', bin: new Uint8Array(3) }, -0.5]);
  for (let size = 0; size < bytes.length; size++) assert.throws(() => decode(bytes.subarray(0, size)), /cut short/);
  assert.throws(() => decode(Uint8Array.of(...bytes, 0)), /goes on after its end/);
});

test('a huge count, deep nesting and ext are refused', () => {
  assert.throws(() => decode(Uint8Array.of(0xdd, 255, 255, 255, 255)), /cut short/);
  assert.equal(decode(Uint8Array.of(...Array(16).fill(0x91), 7)).flat(16)[0], 7);
  assert.throws(() => decode(Uint8Array.of(...Array(17).fill(0x91), 7)), /deeper than 16/);
  assert.throws(() => decode(Uint8Array.of(0xd4, 1, 1)), /0xd4/);
});

test('__proto__ is a key like any other', () => {
  const map = decode(encode(JSON.parse('{"__proto__": {"fatal": false}}')));
  assert.equal(map.fatal, undefined);
  assert.deepEqual(Object.keys(map), ['__proto__']);
});

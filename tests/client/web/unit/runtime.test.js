// client/web/lib/runtime.c, which stands in for the C library.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { core } from '../../../../client/web/lib/core.js';

test('blocks are aligned, never overlap, and are used again once freed', () => {
  const sizes = Array.from({ length: 300 }, (_, i) => (i * i * i) % 200_003);
  const take = () => sizes.map((size) => ({ at: core.malloc(size), size })).sort((a, b) => a.at - b.at);
  const blocks = take();
  const grown = core.memory.buffer.byteLength;
  blocks.forEach(({ at, size }, i) => assert.ok(at % 16 === 0 && at + size <= (blocks[i + 1]?.at ?? grown)));
  for (const { at } of blocks) core.free(at);
  for (const { at } of take()) core.free(at);
  assert.equal(core.memory.buffer.byteLength, grown);
  assert.equal(core.malloc(2 ** 31), 0);
});

test("every format in the core's messages is one that its printf knows", () => {
  const module = readFileSync(new URL('../../../../client/web/lib/core.wasm', import.meta.url), 'latin1');
  const isMessage = (text) => /[a-z]{2} [a-z]{2}|^%[\d.*]*[lz]*[cdfgsux]$/.test(text);
  const messages = module.match(/(?<=\0)[ -~]+(?=\0)/g).filter(isMessage);
  const formats = messages.flatMap((text) => text.match(/%\S*/g) ?? []);
  assert.ok(formats.length > 10);
  for (const format of formats) assert.match(format, /^%((\.\*)?s|(l|ll|z)?[du])/);
});

// client/web/lib/runtime.c, which stands in for the C library.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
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

test('its printf takes any format, and keeps in step with the arguments', async () => {
  const source = `#include "runtime.c"
    static char text[200];
    char *print(void) {
      snprintf(text, sizeof text, "%s|%.2s|%.*s|%-4d|%03i|%zu|%lld|%02x|%c|%%|%g|%5.1f|%e|%p|%hhu|%s", "a", "bcd", 1, "ef",
               -7, -7, (size_t)-1, -(1LL << 40), 10, 'g', 12.0, -0.025, 1e300, (void *)255, 3, "end");
      return text;
    }`;
  const flags = '--target=wasm32-wasi -O0 -fno-builtin -mexec-model=reactor -Wl,--export=print -x c - -o -';
  const cwd = new URL('../../../../client/web/lib/', import.meta.url);
  const { instance } = await WebAssembly.instantiate(execFileSync('clang', flags.split(' '), { cwd, input: source }));
  const bytes = Buffer.from(instance.exports.memory.buffer, instance.exports.print());
  assert.equal(
    bytes.toString('utf8', 0, bytes.indexOf(0)),
    'a|bc|e|-7|-07|4294967295|-1099511627776|0a|g|%|12|-0.025|?|ff|3|end',
  );
});

// The libraries of the unpacked C# kit, which is in the folder KITS.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';

import { FLIGHTS, checkFrame, linesOf } from '../web/support/conformance.js';

const { KITS } = process.env;
const folder = `${KITS}/orrery-csharp/Orrery`;
const [linux, windows] = [`${folder}/liborrery-client.so`, `${folder}/orrery-client.dll`];
// Without those DLLs, Wine does not offer to download Mono and Gecko.
const WINE = { WINEPREFIX: `${KITS}/wine`, WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=' };
const env = { ...process.env, ...WINE, LD_LIBRARY_PATH: folder };
const run = (program, words, input) =>
  execFileSync(program, words, { input, env, encoding: 'utf8', maxBuffer: 1 << 28 });
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]).sort();
after(() => run('/usr/lib/wine/wineserver64', ['--wait']));

function conform(program, ...words) {
  for (const name of FLIGHTS) {
    const lines = linesOf(`conformance/${name}`);
    const numbers = ({ steer, receive }) => (steer ?? Buffer.from(receive, 'hex')).join(' ');
    const script = lines.map((line) => `${line.at}${line.steer ? 's' : 'r'} ${numbers(line)}\n`).join('');
    const frames = run(program, words, script)
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text));
    const wanted = lines.filter((line) => line.steer);
    assert.equal(frames.length, wanted.length);
    frames.forEach((frame, i) => checkFrame(wanted[i], Buffer.from(frame.sent, 'hex'), frame));
  }
}

test('the Windows library passes the conformance files under Wine', () => {
  run('x86_64-w64-mingw32-gcc', [
    '-std=c11',
    '-I.',
    'tests/client/kits/conform.c',
    windows,
    '-o',
    `${folder}/conform.exe`,
  ]);
  conform('/usr/lib/wine/wine64', `${folder}/conform.exe`);
});

test('so does the Linux library', () => {
  run('cc', ['-I.', 'tests/client/kits/conform.c', linux, '-o', `${folder}/conform`]);
  conform(`${folder}/conform`);
});

test('they need only what every system has, and Windows gets all of the API', () => {
  const elf = run('objdump', ['-pT', linux]);
  assert.deepEqual(all(elf, /NEEDED +(\S+)/g), ['libc.so.6', 'libm.so.6']);
  assert.doesNotMatch(elf, /GLIBC|RELR\b|__isoc2/);
  const pe = run('x86_64-w64-mingw32-objdump', ['-p', windows]);
  assert.deepEqual(all(pe, /DLL Name: (\S+)/g), ['KERNEL32.dll', 'msvcrt.dll']);
  assert.deepEqual(
    all(pe, /\] .*\b(orrc_\w+)$/gm),
    all(readFileSync(`${folder}/Orrc.cs`, 'utf8'), /extern \S+ (\w+)/g),
  );
});

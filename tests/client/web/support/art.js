// Pictures and sounds for a test's game, and a folder that holds them.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';

const word = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const zipped = gzipSync(body); // It ends with the same checksum, and a length.
  return Buffer.concat([word(data.length), body, word(zipped.readUInt32LE(zipped.length - 8))]);
}

/** `colourAt` gives red, green, blue and alpha for an x and a y. */
export function png(width, height, colourAt) {
  const row = (y) => [0, ...Array.from({ length: width }, (_, x) => colourAt(x, y)).flat()];
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 6, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(Array.from({ length: height }, (_, y) => row(y)).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A tone, in 8 bits at 8 kHz. */
export function wav(seconds) {
  const samples = Uint8Array.from({ length: 8000 * seconds }, (_, i) => 128 + 100 * Math.sin(i / 3));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    ...[Buffer.from('RIFF'), words(36 + samples.length), Buffer.from('WAVEfmt ')],
    ...[words(16, 0x10001, 8000, 8000, 0x80001), Buffer.from('data'), words(samples.length), samples],
  ]);
}

/** Writes files that last until the test ends, and returns their folder. */
export function folderOf(test, files) {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-art-'));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

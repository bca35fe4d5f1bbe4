import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { folderOf, png } from '../support/art.js';
import { enter, launch } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

/** No two places look alike, and some are clear, translucent or of the key's colour. */
function pattern(...pixel) {
  const [x, y] = pixel.map((place) => Math.floor(place / 3));
  const kind = (x + 3 * y) % 11;
  const alpha = kind === 0 ? 0 : kind === 2 && y < 12 ? 128 : 255;
  return kind === 1 ? [255, 0, 255, 255] : [(x * 53) & 255, (y * 71) & 255, ((x + 2 * y) * 29) & 255, alpha];
}

/** In the page: how many pixels of the map, which is in the middle, differ from a PNG laid on its background. */
async function countDifferences(stage, bytes) {
  const [width, height] = [320, 256];
  const expected = new OffscreenCanvas(width, height).getContext('2d');
  expected.fillStyle = '#203040';
  expected.fillRect(0, 0, width, height);
  expected.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
  const want = expected.getImageData(0, 0, width, height).data;
  const [left, top] = [(stage.width - width) / 2, (stage.height - height) / 2];
  const seen = stage.getContext('2d').getImageData(left, top, width, height).data;
  let count = 0;
  for (let at = 0; at < width * height; at++) {
    const slanted = Math.hypot((at % width) - 200, at / width - 140) < 26; // Each painter samples that object otherwise.
    count += !slanted && [0, 1, 2].some((i) => Math.abs(want[4 * at + i] - seen[4 * at + i]) > 8);
  }
  return count;
}

test('a map looks as it does in Tiled', async (t) => {
  const folder = folderOf(t, { 'sheet.png': png(76, 76, pattern), 'thing.png': png(40, 28, pattern) });
  cpSync(new URL('../../maps', import.meta.url), folder, { recursive: true });
  const [map, expected] = [join(folder, 'everything.tmx'), join(folder, 'expected.png')];
  const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen', HOME: folder };
  execFileSync('tmxrasterizer', ['--no-smoothing', map, expected], { env, stdio: 'pipe' });

  const set = { 'map.scale': 2, 'world.view_width': 1600, 'world.view_height': 900 };
  const daemon = await serve(t, { set, flags: ['--map', map] });
  const page = await enter(t, browser, `${daemon.url}?spectate`);
  const bytes = [...readFileSync(expected)];
  let count;
  const agrees = async () => (count = await page.locator('#stage').evaluate(countDifferences, bytes)) === 0;
  await until('the pictures agree', agrees).catch(() => assert.fail(`${count} pixels differ`));
});

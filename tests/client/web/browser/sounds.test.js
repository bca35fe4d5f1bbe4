import assert from 'node:assert/strict';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { launch, visit } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), 'orrery-sounds-'));
after(() => browser.close());
after(() => rmSync(folder, { recursive: true }));

const SHOT_S = 0.11;

/** Runs in the page, and notes the length of each sound that starts. */
function listen() {
  const { start } = AudioBufferSourceNode.prototype;
  window.heard = [];
  AudioBufferSourceNode.prototype.start = function () {
    window.heard.push(this.buffer.duration);
    start.call(this);
  };
}

function copiedAlone(mode) {
  copyFileSync(new URL(`../../../../modes/${mode}.lua`, import.meta.url), join(folder, `${mode}.lua`));
  return ['--mode', join(folder, `${mode}.lua`)];
}

for (const [game, flags] of [
  ['the built-in game with no config', []],
  ['a lone copy of survivors', copiedAlone('survivors')],
  ['a lone copy of teams', copiedAlone('teams')],
]) {
  test(`a shot is heard in ${game}`, async (t) => {
    const daemon = await serve(t, { set: {}, flags });
    const page = await visit(t, browser, daemon.url, { viewport: { width: 320, height: 240 } });
    await page.evaluate(listen);
    await page.click('#play');
    await page.waitForSelector('#hud');
    await page.keyboard.down('Space');
    const heard = () => page.evaluate(() => window.heard);
    assert.ok(await until('it is heard', async () => (await heard()).some((s) => Math.abs(s - SHOT_S) < 0.002)));
  });
}

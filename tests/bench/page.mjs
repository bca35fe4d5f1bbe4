// Plays the page of the server in ORRERY among a horde, and prints the CPU time of all of Chromium and the frames drawn.
// Usage: page.mjs ENEMIES SECONDS
import { setTimeout as sleep } from 'node:timers/promises';

import { enter, launch } from '../client/web/support/browser.js';
import { EMPTY_WORLD, serve } from '../client/web/support/daemon.js';

const [enemies, seconds] = process.argv.slice(2).map(Number);
const WARM_UP_S = 3;
const CENTRE = { x: 3000, y: 2000 };
const VIEW = { width: 1600, height: 900 };
const GRUNT = { radius: 12, move: 'chase', speed: 90 };

const endings = [];
const owner = { after: (ending) => endings.unshift(ending) };

async function raiseHorde(daemon) {
  await daemon.admin('place_ship', { ship: 1, ...CENTRE });
  const spawns = Array.from({ length: enemies }, (_, i) => {
    const distance = 60 + 12 * Math.sqrt(i);
    return { type: 'grunt', x: CENTRE.x + distance * Math.cos(2.4 * i), y: CENTRE.y + distance * Math.sin(2.4 * i) };
  });
  while (spawns.length > 0) await Promise.all(spawns.splice(0, 10).map((spawn) => daemon.admin('spawn_actor', spawn)));
}

/** To and fro, so that the camera, the prediction and the horde are never at rest. */
async function fly(page, seconds) {
  for (let leg = 0; leg < 2 * seconds; leg++) {
    await page.keyboard.down('ad'[leg % 2]);
    await sleep(500);
    await page.keyboard.up('ad'[leg % 2]);
  }
}

async function sample(system, page) {
  const { processInfo } = await system.send('SystemInfo.getProcessInfo');
  return { cpuS: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0), frames: await page.evaluate('drawn') };
}

try {
  const grunt = Object.entries(GRUNT).map(([key, value]) => [`actors.grunt.${key}`, value]);
  const daemon = await serve(owner, { set: { ...EMPTY_WORLD, ...Object.fromEntries(grunt) } });
  const browser = await launch();
  owner.after(() => browser.close());
  const page = await enter(owner, browser, `${daemon.url}#play`, { viewport: { width: 1280, height: 720 } });
  await raiseHorde(daemon);
  await page.evaluate('drawn = 0; (function count() { drawn++; requestAnimationFrame(count); })()');
  const system = await browser.newBrowserCDPSession();

  await fly(page, WARM_UP_S);
  const before = await sample(system, page);
  await fly(page, seconds);
  const after = await sample(system, page);
  const { ships, actors } = await daemon.world();
  const isInView = ({ x, y }) =>
    2 * Math.abs(x - ships[0].x) < VIEW.width && 2 * Math.abs(y - ships[0].y) < VIEW.height;
  const [cpu_ms, frames] = [1000 * (after.cpuS - before.cpuS), after.frames - before.frames];
  console.log(JSON.stringify({ cpu_ms, frames, in_view: actors.filter(isInView).length }));
} finally {
  for (const ending of endings) await ending();
}

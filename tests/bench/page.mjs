// Plays the page of the server in ORRERY among a horde, and prints the CPU time of all of Chromium and the frames drawn.
// Usage: page.mjs ENEMIES SECONDS [art]
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { folderOf, png } from '../client/web/support/art.js';
import { enter, launch, pixelsLike } from '../client/web/support/browser.js';
import { EMPTY_WORLD, serve } from '../client/web/support/daemon.js';

const [enemies, seconds] = process.argv.slice(2).map(Number);
const withArt = process.argv[4] === 'art';
const WARM_UP_S = 3;
const CENTRE = { x: 3000, y: 2000 };
const VIEW = { width: 1600, height: 900 };
const GRUNT = { radius: 12, move: 'chase', speed: 90 };

const endings = [];
const owner = { after: (ending) => endings.unshift(ending) };

const [GRASS, SKIN] = [
  [60, 120, 60],
  [230, 120, 200],
];

/** A map with a floor, things on it and a layer of those above the players, and a sprite that walks. Returns flags. */
function artFlags() {
  const [width, height] = [188, 125];
  const layer = (name, tileAt) => ({
    type: 'tilelayer',
    name,
    width,
    height,
    data: Array.from({ length: width * height }, (_, i) => tileAt(i)),
  });
  const layers = [
    layer('floor', (i) => 1 + (i % 3)),
    layer('plants', (i) => (i % 7 ? 0 : 4)),
    { ...layer('above', (i) => (i % 31 ? 0 : 4)), properties: [{ name: 'above', type: 'bool', value: true }] },
  ];
  const tile = { tilewidth: 16, tileheight: 16 };
  const tileset = {
    firstgid: 1,
    name: 'tiles',
    image: 'tiles.png',
    imagewidth: 64,
    imageheight: 16,
    columns: 4,
    tilecount: 4,
    ...tile,
  };
  const inDisc = (x, y) => (Math.hypot((x % 16) - 7.5, y - 7.5) < 7 ? 255 : 0);
  const folder = folderOf(owner, {
    'tiles.png': png(64, 16, (x, y) => [...GRASS.map((value) => value + ((x * y) % 16)), x < 48 ? 255 : inDisc(x, y)]),
    'walker.png': png(64, 16, (x, y) => [...SKIN.map((value) => value - ((x + y) % 16)), inDisc(x, y)]),
    'map.tmj': JSON.stringify({
      type: 'map',
      orientation: 'orthogonal',
      width,
      height,
      ...tile,
      layers,
      tilesets: [tileset],
    }),
    'game.lua': `config = {
      map = {file = "map.tmj", scale = 2}, ship = {sprite = "walker"}, actors = {grunt = {sprite = "walker"}},
      sprites = {walker = {file = "walker.png", frame_width = 16, facing = "flip", idle = {1, 1}, move = {1, 4}}},
    }`,
  });
  return ['--mode', join(folder, 'game.lua')];
}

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
  const daemon = await serve(owner, {
    set: { ...EMPTY_WORLD, ...Object.fromEntries(grunt) },
    flags: withArt ? artFlags() : [],
  });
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
  for (const colour of withArt ? [GRASS, SKIN] : [])
    if ((await pixelsLike(page, colour)) < 10_000) throw new Error('the page did not draw the art');
  const isInView = ({ x, y }) =>
    2 * Math.abs(x - ships[0].x) < VIEW.width && 2 * Math.abs(y - ships[0].y) < VIEW.height;
  const [cpu_ms, frames] = [1000 * (after.cpuS - before.cpuS), after.frames - before.frames];
  console.log(JSON.stringify({ cpu_ms, frames, in_view: actors.filter(isInView).length }));
} finally {
  for (const ending of endings) await ending();
}

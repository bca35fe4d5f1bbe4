import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { folderOf, png, wav } from '../support/art.js';
import { enter, inGame, launch, pixelsLike, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

const [RED, GREEN, BLUE, GROUND] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [80, 64, 48],
];
const hero = (left) => png(2, 2, (x) => [...(x ? GREEN : left), 255]);
/** The sounds are told apart by their lengths. */
const [PEW_S, BOOM_S, TUNE_S] = [0.125, 0.25, 0.5];
const GAME = `config = {
  sprites = {hero = {file = "hero.png", size = 160, facing = "flip"}},
  sounds = {pew = {file = "pew.wav", event = "use"}, boom = {file = "boom.wav"}, tune = {file = "tune.wav"}},
  ship = {sprite = "hero"},
  game = {background_color = {${GROUND}}, music = "tune"},
}`;

async function serveArt(t, set = {}) {
  const sounds = { 'pew.wav': wav(PEW_S), 'boom.wav': wav(BOOM_S), 'tune.wav': wav(TUNE_S) };
  const folder = folderOf(t, { 'game.lua': GAME, 'hero.png': hero(RED), ...sounds });
  const daemon = await serve(t, {
    set: { ...EMPTY_WORLD, ...set },
    flags: ['--watch', '--mode', join(folder, 'game.lua')],
  });
  return { daemon, folder };
}

/** Waits until every pixel of the sprite's upper left or right is that colour. */
function halfIs(page, side, colour) {
  const area = { x: side === 'left' ? 361 : 400, y: 190, width: 39, height: 10 };
  return until(`the ${side} is ${colour}`, async () => (await pixelsLike(page, colour, area)) === 390);
}

test('a sprite is sharp, flips, and is replaced when it is saved; there are no stars', async (t) => {
  const { daemon, folder } = await serveArt(t);
  const page = await enter(t, browser, `${daemon.url}#play`);
  await page.mouse.move(700, 225);
  await halfIs(page, 'left', RED);
  await halfIs(page, 'right', GREEN);
  assert.equal(await pixelsLike(page, GROUND, { x: 250, y: 100, width: 60, height: 250 }), 60 * 250);
  await page.mouse.move(100, 225);
  await halfIs(page, 'right', RED);
  writeFileSync(join(folder, 'hero.png'), hero(BLUE));
  await halfIs(page, 'right', BLUE);
});

test('an image that the browser cannot decode leaves the shape', async (t) => {
  const { daemon } = await serveArt(t);
  const page = await visit(t, browser, 'about:blank');
  await page.addInitScript('createImageBitmap = async () => { window.refused = true; throw new Error("no"); }');
  await page.goto(`${daemon.url}#play`);
  await page.waitForFunction(() => window.refused);
  await until(
    'the ship is there',
    async () => (await pixelsLike(page, [94, 234, 212], { x: 385, y: 210, width: 30, height: 30 })) > 10,
  );
  assert.equal(await pixelsLike(page, RED), 0);
});

/** In the page: notes each sound that is started, with the gain and the pan on its way out. */
function listen() {
  const { connect } = AudioNode.prototype;
  const { start } = AudioBufferSourceNode.prototype;
  window.heard = [];
  AudioNode.prototype.connect = function (next) {
    return connect.call(this, (this.next = next));
  };
  AudioBufferSourceNode.prototype.start = function () {
    const [seconds, gain, pan] = [this.buffer.duration, this.next.gain.value, this.next.next.pan?.value];
    window.heard.push({ seconds, gain, pan, loop: this.loop });
    window.output = this.context;
    start.call(this);
  };
}

const heard = (page, seconds) =>
  page.evaluate((s) => window.heard.filter((one) => Math.abs(one.seconds - s) < 0.01), seconds);

async function enterListening(t, daemon) {
  const page = await visit(t, browser, 'about:blank');
  await page.addInitScript(listen);
  await page.goto(`${daemon.url}#play`);
  await page.waitForSelector('#hud');
  await page.keyboard.press('x');
  await page.waitForFunction(() => window.output?.state === 'running');
  await until('a sound is heard', async () => {
    await daemon.admin('sound', { sound: 'boom' });
    return (await heard(page, BOOM_S)).length > 0;
  });
  return page;
}

test('the music loops until the player leaves, and a sound comes from its side, and once for a crowd', async (t) => {
  const { daemon } = await serveArt(t);
  const page = await enterListening(t, daemon);
  assert.deepEqual(
    (await heard(page, TUNE_S)).map(({ loop }) => loop),
    [true],
  );
  await daemon.admin('pause');
  await daemon.admin('place_ship', { ship: 1, x: 3000, y: 2000 });
  const { tick } = await daemon.admin('step', { ticks: 60 });
  await until('the page is there', () => inGame(page, (game, at) => game.session.scene.playheadTick >= at, tick));
  await page.evaluate('heard = []');
  for (let i = 0; i < 20; i++) await daemon.admin('sound', { sound: 'boom', x: 2600, y: 2000 });
  await daemon.admin('step');
  const [boom, ...others] = await until(
    'it is heard',
    async () => (await heard(page, BOOM_S)).length && heard(page, BOOM_S),
  );
  assert.ok(boom.pan < -0.2 && boom.gain < 0.4, JSON.stringify(boom));
  assert.deepEqual(others, []);

  await page.evaluate('AudioBufferSourceNode.prototype.stop = function () { window.stopped = this.loop; }; 0');
  await page.evaluate('document.getElementById("leave").click()');
  await page.waitForFunction(() => window.stopped);
});

test("one's own shot sounds before the server has it, and not again when it has", async (t) => {
  const { daemon } = await serveArt(t, { 'ship.fire_rate': 0.1, 'ship.bullet_speed': 5, 'ship.bullet_life_s': 60 });
  const page = await enterListening(t, daemon);
  await until('it predicts', () => inGame(page, (game) => game.session.scene.predicted));
  // Holds the press back until it has been heard.
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    const held = [];
    WebSocket.prototype.send = function (bytes) {
      held.push(bytes.slice());
      if (window.heard.some(({ seconds }) => seconds < 0.2)) for (const one of held.splice(0)) send.call(this, one);
    };
    dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' }));
  });
  await until('the server has the shot', async () => (await daemon.world()).bullets.length > 0);
  const { tick } = await daemon.admin('status');
  await until('the page has seen it', () =>
    inGame(page, (game, at) => game.session.scene.playheadTick > at + 10, tick),
  );
  assert.equal((await heard(page, PEW_S)).length, 1);
});

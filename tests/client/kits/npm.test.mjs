// The npm package as somebody else gets it: installed in another folder, and used from TypeScript, Node and Phaser.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import * as library from '../../../client/web/lib/index.js';
import { folderOf } from '../web/support/art.js';
import { launch, visit } from '../web/support/browser.js';
import { EMPTY_WORLD, serve } from '../web/support/daemon.js';
import { until } from '../web/support/until.js';

const INSTALLED = resolve('build/packaging/orrery-client.tgz');
const LIBRARY = resolve('client/web/lib');
const MODULES = resolve('tests/client/web/node_modules');
const STRICT = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
const TYPED = `import { Picture, type Scene, connect } from 'orrery-client';
const { client } = connect(() => new WebSocket('ws://127.0.0.1/ws'), { name: 'Ada' });
export const scene: Scene | null | undefined = client?.frame(0);
export const kinds: number[] = new Picture().draw(client, { width: 8, height: 8 }).world.shapes.map(({ kind }) => kind);
export const radii: number[] = (scene?.entities.asteroid ?? []).map(({ pose, status }) => pose.x + status.radius);
// @ts-expect-error: an intent has four members.
client?.steer({ moveX: 1 }, 0);
`;
const SAME = `import type * as declared from 'orrery-client';
import * as source from '${LIBRARY}/index.js';
import type { Hello } from '${LIBRARY}/protocol.js';
import type { DrawData } from '${LIBRARY}/picture.js';
import type { Scene } from '${LIBRARY}/scene.js';
type Same<A, B> = [A, B] extends [B, A] ? true : false;
export const fits: typeof declared = source;
export const whole: true[] = [] as [
  Same<keyof typeof declared, keyof typeof source>,
  Same<keyof declared.Client | 'viewAddress', keyof source.Client>,
  Same<Required<declared.Hello>, Required<Hello>>,
  Same<declared.Scene, Scene>,
  Same<declared.DrawData, DrawData>,
][number][];
`;

/** A user's folder, and a way to run programs in it. */
function project(t) {
  const folder = folderOf(t, { 'package.json': '{"type": "module"}', 'typed.ts': TYPED, 'same.ts': SAME });
  const run = async (program, ...words) => (await promisify(execFile)(program, words, { cwd: folder })).stdout;
  return { folder, run, install: () => run('npm', 'install', '--offline', '--no-audit', '--no-fund', INSTALLED) };
}

test('npm packs the files that Orrery installs', async (t) => {
  const { run } = project(t);
  const packed = (await run('npm', 'pack', LIBRARY)).trim().split('\n').at(-1);
  const listed = async (archive) => (await run('tar', '-tf', archive)).split('\n').sort();
  assert.deepEqual([...(await listed(packed)), 'package/LICENSE'].sort(), await listed(INSTALLED));
});

test('its declarations are the types of its source, and its example flies under Node', async (t) => {
  const { folder, run, install } = project(t);
  await install();
  await run(`${MODULES}/.bin/tsc`, ...STRICT, 'typed.ts');
  await run(`${MODULES}/.bin/tsc`, ...STRICT, '--allowJs', 'same.ts');

  const daemon = await serve(t);
  cpSync('examples/fly.mjs', join(folder, 'fly.mjs'));
  const said = await run(process.execPath, 'fly.mjs', ...(await daemon.admin('status')).listen.split(':'));
  assert.match(said, /predicted/);
  assert.ok(new Set(said.match(/at \d+, \d+/g)).size > 1, said);
  assert.equal((await fetch(`${daemon.url}lib/index.js`)).status, 200);
  assert.equal((await fetch(`${daemon.url}lib/core.wasm`)).headers.get('content-type'), 'application/wasm');
});

test('the reference names every export, and all that a client can do', () => {
  const reference = readFileSync('client/web/lib/README.md', 'utf8');
  const names = [...Object.keys(library), ...Object.getOwnPropertyNames(library.Client.prototype)];
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\`${name}\\b`).test(reference)),
    ['constructor', 'viewAddress'],
  );
});

test('the Phaser example plays in Chromium, from one bundle', async (t) => {
  const { folder, run, install } = project(t);
  cpSync('examples/phaser', folder, { recursive: true });
  await install();
  symlinkSync(`${MODULES}/phaser`, join(folder, 'node_modules/phaser'));
  const files = { '/': readFileSync(join(folder, 'index.html')) };
  await run(`${MODULES}/esbuild/bin/esbuild`, 'main.js', '--bundle', '--outfile=bundle.js');
  files['/bundle.js'] = readFileSync(join(folder, 'bundle.js'));
  const site = createServer(({ url }, response) => response.end(files[url.split('?')[0]]));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());

  const origin = `http://127.0.0.1:${site.address().port}`;
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'server.origins': origin } });
  const browser = await launch();
  const page = await visit(t, browser, `${origin}/?server=${daemon.http}`).finally(() =>
    t.after(() => browser.close()),
  );
  await daemon.ship('joins', (ship) => ship.name === 'Ada');
  // A canvas of WebGL can be read only in the frame that draws it.
  const shows = (colour) =>
    new Promise((drawn) => requestAnimationFrame(drawn)).then(() => {
      const copy = new OffscreenCanvas(800, 450).getContext('2d');
      copy.drawImage(document.querySelector('canvas'), 0, 0);
      const pixels = new Uint32Array(copy.getImageData(0, 0, 800, 450).data.buffer);
      return { middle: pixels[225 * 800 + 400] === colour, anywhere: pixels.includes(colour) };
    });
  const [blue, yellow] = [0xffffc040, 0xff80ffff]; // As ABGR.
  await until('the ship is drawn', async () => (await page.evaluate(shows, blue)).middle);
  await page.keyboard.down('ArrowRight');
  await page.mouse.move(600, 225);
  await page.mouse.down();
  await daemon.ship('flies and fires', (ship) => ship.vx > 0 && ship.fire);
  await until('a shot is drawn', async () => (await page.evaluate(shows, yellow)).anywhere);
});

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { enter, inGame, launch, visit } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { narrowLine, underPath } from '../support/proxy.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

/** A game with one sound, of so many samples. Saving it again returns its new hash. */
async function serveGame(t, { set = {}, size = 200000, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-art-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const save = (samples) => {
    const wav = Buffer.alloc(44 + samples, 128);
    wav.write('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x44\xac\0\0\x44\xac\0\0\x01\0\x08\0data', 'latin1');
    wav.writeUInt32LE(36 + samples, 4);
    wav.writeUInt32LE(samples, 40);
    writeFileSync(join(folder, 'bang.wav'), wav);
    return createHash('sha256').update(wav).digest('hex');
  };
  const hash = save(size);
  const sound = { 'sounds.bang.file': join(folder, 'bang.wav') };
  return { daemon: await serve(t, { set: { ...EMPTY_WORLD, ...sound, ...set }, ...options }), hash, save };
}

const holds = (page, hash) =>
  until(`the page has ${hash}`, () =>
    inGame(page, (game, wanted) => game.session?.scene?.files.some((file) => file.hash === wanted && file.data), hash),
  );

test('a second visit asks for nothing but whether the page has changed', async (t) => {
  const { daemon, hash } = await serveGame(t);
  const answers = [];
  const proxy = await underPath(t, daemon.http, '/game/', (path, answer) => {
    if (path !== '/rooms') answers.push([path, answer.statusCode, answer.headers['content-encoding']]);
  });
  const url = `${proxy.url}game/?name=Ada&play`;
  const page = await enter(t, browser, url);
  await holds(page, hash);
  assert.equal(new Set(answers.map(([path]) => path).filter((path) => path.startsWith('/files/'))).size, 2);
  assert.deepEqual(
    answers.filter(([path, status, encoding]) =>
      path.startsWith('/files/') ? status !== 206 : status !== 200 || encoding !== 'gzip',
    ),
    [],
  );

  await page.goto('about:blank');
  answers.length = 0;
  await page.goto(url);
  await holds(page, hash);
  assert.deepEqual(
    answers.map(([path, status]) => [path.split('?')[0], status]),
    [['/', 304]],
  );
});

test('on a narrow link, a first visit leaves the snapshots little to wait behind', async (t) => {
  const { daemon, hash } = await serveGame(t, { size: 80000 });
  const line = await narrowLine(t, daemon.http, { bytesPerMs: 125, delayMs: 20 });
  await holds(await enter(t, browser, `${line.url}?play`), hash);
  // The whole file would be 640 ms.
  const longest = Math.max(...line.waits);
  t.diagnostic(`the longest wait was ${longest} ms`);
  assert.ok(longest > 0 && longest < 400, `a snapshot waited ${longest} ms`);
});

test("files that HTTP gets wrong come over the game's connection, and so does a save", async (t) => {
  const { daemon, hash, save } = await serveGame(t, { flags: ['--watch'] });
  const page = await visit(t, browser, daemon.url);
  await page.route('**/files/*', (route) => route.fulfill({ body: 'Please sign in to this network.' }));
  await page.click('#play');
  await holds(page, hash);
  await holds(page, save(1000));
});

test('a page on another origin gets the files of a server with a password over HTTP', async (t) => {
  const set = { 'server.origins': '*', 'server.join_access': 'password' };
  const { daemon, hash } = await serveGame(t, { set, env: { ORRERY_PASSWORD: 'sesame' } });
  const site = createServer((incoming, response) => {
    if (!incoming.url.startsWith('/lib/')) return void response.setHeader('Content-Type', 'text/html').end();
    const copy = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request(new URL(incoming.url, daemon.url), copy).end();
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  const page = await visit(t, browser, `http://127.0.0.1:${site.address().port}/`);
  const fetched = page.waitForResponse(`${daemon.url}files/${hash}`);
  await page.evaluate(async (address) => {
    const { connect } = await import('/lib/index.js');
    globalThis.stay = connect(() => new WebSocket(`ws://${address}/ws`), { password: 'sesame' });
  }, daemon.http);
  const size = (wanted) => {
    const { client } = globalThis.stay;
    return client?.frame(performance.now() / 1000) && client.fileBytes(wanted)?.length;
  };
  assert.equal(await until('the file has come', () => page.evaluate(size, hash)), 200044);
  assert.equal((await fetched).status(), 206);
});

// The library as somebody else gets it: packed, installed in another folder, type-checked there and flown under Node.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { serve } from '../support/daemon.js';

const source = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

const TYPED = `import { Picture, type Scene, connect } from 'orrery-client';
const { client } = connect(() => new WebSocket('ws://127.0.0.1/ws'), { name: 'Ada' });
export const scene: Scene | null | undefined = client?.frame(0);
export const kinds: number[] = new Picture().draw(client, { width: 8, height: 8 }).world.shapes.map(({ kind }) => kind);
export const radii: number[] = (scene?.entities.asteroid ?? []).map(({ pose, status }) => pose.x + status.radius);
// @ts-expect-error: an intent has four members.
client?.steer({ moveX: 1 }, 0);
`;

test('the package installs elsewhere with its types, and its example flies a ship', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-pack-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...words) => promisify(execFile)(program, words, { cwd: folder, timeout: 300_000 });
  const packed = (await run('npm', 'pack', source('client/web/lib'))).stdout.trim().split('\n').at(-1);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  await run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${packed}`);

  writeFileSync(join(folder, 'typed.ts'), TYPED);
  const tsc = source('tests/client/web/node_modules/.bin/tsc');
  await run(tsc, '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', 'typed.ts');

  const daemon = await serve(t);
  cpSync(source('examples/fly.mjs'), join(folder, 'fly.mjs'));
  const { stdout } = await run(process.execPath, 'fly.mjs', ...(await daemon.admin('status')).listen.split(':'));
  assert.match(stdout, /predicted/);
  assert.ok(new Set(stdout.match(/at \d+, \d+/g)).size > 1, stdout);
  assert.equal((await fetch(`${daemon.url}lib/index.js`)).status, 200);
  assert.equal((await fetch(`${daemon.url}lib/core.wasm`)).headers.get('content-type'), 'application/wasm');
});

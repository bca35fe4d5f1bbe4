// A real `orrery serve` on free ports, driven through its control socket.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { until } from './until.js';

export const ORRERY = process.env.ORRERY ?? fileURLToPath(new URL('../../../../build/server/orrery', import.meta.url));

/** Nothing to fly into or collect but what a test puts there. */
export const EMPTY_WORLD = { 'asteroids.count': 0, 'terrain.pieces': 0, 'terrain.floaters': 0, 'ring.count': 0 };

export const setFlags = (set) => Object.entries(set).flatMap(([key, value]) => ['--set', `${key}=${value}`]);

class Daemon {
  data = mkdtempSync(join(tmpdir(), 'orrery-web-'));
  listen = '127.0.0.1:0';
  http = '127.0.0.1:0';

  constructor(flags, env) {
    this.flags = flags;
    this.env = env;
  }

  get url() {
    return `http://${this.http}/`;
  }

  /** After a stop, this resumes on the same data and HTTP port. */
  async start() {
    const flags = ['serve', '--data', this.data, '--listen', this.listen, '--http', this.http, ...this.flags];
    this.process = spawn(ORRERY, flags, { env: { ...process.env, ...this.env }, stdio: ['ignore', 'ignore', 'pipe'] });
    this.closed = once(this.process, 'close');
    let messages = '';
    this.process.stderr.on('data', (text) => (messages += text));
    const status = await until('the daemon answers', () => {
      if (this.process.exitCode !== null) throw new Error(`the daemon exited: ${messages}`);
      return this.admin('status').catch(() => null);
    });
    this.http = status.http;
  }

  async stop() {
    this.process.kill('SIGTERM');
    await this.closed;
  }

  async admin(cmd, fields = {}) {
    const socket = connect(join(this.data, 'control.sock'));
    try {
      await once(socket, 'connect');
      socket.write(`${JSON.stringify({ cmd, ...fields })}\n`);
      const [line] = await once(createInterface(socket), 'line');
      const answer = JSON.parse(line);
      if (!answer.ok) throw new Error(`${cmd} was refused: ${line}`);
      return answer;
    } finally {
      socket.destroy();
    }
  }

  async world() {
    return (await this.admin('dump')).dump;
  }

  /** Waits until the server has a ship that passes a check, and returns it. */
  ship(what, check) {
    return until(`a ship ${what}`, async () => (await this.world()).ships.find(check));
  }
}

/** Runs until the test ends. */
export async function serve(test, { set = EMPTY_WORLD, flags = [], env = {} } = {}) {
  const daemon = new Daemon([...setFlags({ 'server.sleep_empty': false, ...set }), ...flags], env);
  test.after(async () => {
    await daemon.stop();
    rmSync(daemon.data, { recursive: true });
  });
  await daemon.start();
  return daemon;
}

/** Plays two minutes of a script, and serves their log. */
export async function serveReplay(t, script, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-web-'));
  const log = join(folder, 'match.orrlog');
  writeFileSync(join(folder, 'script.jsonl'), script.map((line) => `${JSON.stringify(line)}\n`).join(''));
  if (script.length) flags.push('--script', join(folder, 'script.jsonl'));
  execFileSync(ORRERY, ['run', ...flags, '--ticks', '7200', '--record', log]);
  const daemon = await serve(t, { set: {}, flags: ['--replay', log] });
  t.after(() => rmSync(folder, { recursive: true }));
  return daemon;
}

// A Colyseus server on the snapshot workload, over loopback at 60 Hz. Prints one line of JSON.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

import { Room, Server } from '@colyseus/core';
import { Encoder } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';

import { describe, Scene, SHIPS, TICK_RATE } from './colyseus_scene.mjs';
import { cpuMicroseconds, median } from './common.mjs';
import manifest from './package.json' with { type: 'json' };

const WARM_SECONDS = 3;
const TIMED_SECONDS = 7;

// All the views of one tick are encoded into this.
Encoder.BUFFER_SIZE = 4 << 20;

const scene = new Scene();
const sent = { snapshots: 0, bytes: 0 };
let room;

class SceneRoom extends Room {
  onCreate() {
    this.state = scene.state;
    this.patchRate = null; // playSecond sends a patch after each step.
    room = this;
  }

  onJoin(client) {
    client.view = scene.addView();
    const send = client.raw.bind(client);
    client.raw = (bytes, ...rest) => {
      sent.snapshots++;
      sent.bytes += bytes.length;
      send(bytes, ...rest);
    };
  }
}

/** A second of game time, which takes longer if the server cannot keep up. */
async function playSecond() {
  Object.assign(sent, { snapshots: 0, bytes: 0 });
  const startCpu = cpuMicroseconds();
  const startMs = performance.now();
  for (let tick = 1; tick <= TICK_RATE; tick++) {
    scene.step();
    room.broadcastPatch();
    const spareMs = startMs + (1000 * tick) / TICK_RATE - performance.now();
    await (spareMs > 0 ? sleep(spareMs) : nextTurn());
  }
  return {
    cpu_us: (cpuMicroseconds() - startCpu) / sent.snapshots,
    bytes: sent.bytes / sent.snapshots,
    resident_mb: process.memoryUsage.rss() / 2 ** 20,
    rate_hz: (sent.snapshots / SHIPS / (performance.now() - startMs)) * 1000,
    in_view: scene.watchers.reduce((sum, watcher) => sum + watcher.visible.length, 0) / SHIPS,
  };
}

async function decodedCorrectly(clients) {
  clients.send('describe');
  const [decoded] = await once(clients, 'message');
  return [scene.watchers[0], scene.watchers.at(-1)].every(
    (watcher, index) => decoded[index] === describe(watcher.visible.map((body) => [body.id, body.entity])),
  );
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define('scene', SceneRoom);
await server.listen(0, '127.0.0.1');

const clients = fork(new URL('colyseus_clients.mjs', import.meta.url), [transport.server.address().port]);
clients.on('exit', () => {
  throw new Error('the clients stopped early');
});
await once(clients, 'message');

const seconds = [];
while (seconds.length < WARM_SECONDS + TIMED_SECONDS) seconds.push(await playSecond());
const timed = seconds.slice(WARM_SECONDS);
const medians = Object.keys(timed[0]).map((key) => [key, median(timed.map((second) => second[key]))]);
const result = {
  version: manifest.dependencies['@colyseus/core'],
  ...Object.fromEntries(medians),
  decoded: await decodedCorrectly(clients),
};
process.stdout.write(`${JSON.stringify(result)}\n`, () => process.exit());

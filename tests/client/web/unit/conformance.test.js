// The files that are published for checking a client, which the C tests hold the native build of the core to.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { decode, encode } from '@msgpack/msgpack';

import { Client, rockMesh } from '../../../../client/web/lib/index.js';
import { FLIGHTS, checkFrame, example, linesOf, near } from '../support/conformance.js';
import { framesIn } from '../support/messages.js';

for (const name of FLIGHTS) {
  test(`the stream and inputs of ${name}.jsonl give its views, and its ship bit for bit`, () => {
    const sent = [];
    const client = new Client({}, (bytes) => sent.push(bytes), { framed: true });
    client.connect();
    for (const line of linesOf(`conformance/${name}`)) {
      if (line.receive) assert.ok(client.receive(Buffer.from(line.receive, 'hex'), line.at));
      if (!line.steer) continue;
      const [moveX, moveY, aim, buttons] = line.steer;
      client.steer({ moveX, moveY, aim, buttons }, line.at);
      const scene = client.frame(line.at);
      const entities = Object.values(scene.entities).flat();
      checkFrame(line, Buffer.concat(sent.splice(0)), {
        place: [scene.poseTick, scene.centre.x, scene.centre.y],
        own: client.predictor.predicting ? Object.values(client.status.confirmed) : null,
        view: entities.map(({ pose }) => [pose.kind, pose.id, pose.x, pose.y, pose.heading]),
        uses: scene.uses.map((use) => [use.ship, use.x, use.y, use.heading, use.reach, use.progress]),
        buttons: scene.buttons.map((one) => [one.button, one.waitS, one.loaded, one.reloadWaitS]),
      });
    }
  });
}

test('rocks have the recorded faces, and the recorded vertices but for their ripple', () => {
  for (const { id, half, vertices, faces } of linesOf('conformance/rocks')) {
    const mesh = rockMesh(id);
    assert.deepEqual([mesh.faces, mesh.vertices.length], [faces, vertices.length]);
    const unit = (vertex) => vertex.map((part) => part / Math.hypot(...vertex));
    vertices.forEach((vertex, i) => {
      const ours = mesh.vertices[i].map((part, axis) => part * half[axis]);
      assert.ok(near(unit(ours), unit(vertex)), `vertex ${i} of rock ${id}`);
    });
  }
});

test('every snapshot of the recorded stream decodes to its line', () => {
  const lines = linesOf('stream');
  const lists = {
    ship: 'ships',
    orb: 'orbs',
    asteroid: 'asteroids',
    bullet: 'bullets',
    debris: 'debris',
    terrain: 'terrain',
    roid: 'roids',
  };
  const kindsMet = new Set();
  const client = new Client({}, () => {});
  for (const body of framesIn(example('stream.bin'))) {
    assert.ok(client.receive(body, 0));
    if (decode(body)[0] !== 4) continue;
    client.receive(encode([7, { paused: true }]), 0); // A paused client shows the newest snapshot.

    const [line, scene] = [lines.shift(), client.frame(0)];
    assert.deepEqual(
      [scene.tick, scene.follow, scene.xp, scene.levelCost],
      [line.tick, line.follow, line.hud.xp, line.hud.level_cost],
    );
    for (const [kind, list] of Object.entries(lists)) {
      assert.equal(scene.entities[kind].length, line[list].length, `tick ${line.tick}: ${list}`);
      for (const { id, x, y, radius, hx = 0, hits, name = '', verts = [], ripples = [] } of line[list]) {
        const { status } = scene.entities[kind].find((entity) => entity.id === id);
        assert.deepEqual(
          [status.name, status.corners.length, status.ripples.length],
          [name, 2 * verts.length, ripples.length],
        );
        assert.ok(
          near([status.x, status.y, status.radius, status.hx, ...status.corners], [x, y, radius, hx, ...verts.flat()]),
        );
        if (kind === 'asteroid') assert.equal(status.amount, hits);
        kindsMet.add(kind);
      }
    }
    const events = scene.events.map(({ name, tick, fields }) => ({ ...fields, event: name, tick }));
    assert.deepEqual(events, line.events);
    assert.deepEqual(
      scene.bursts.map(({ rgb, particles }) => [rgb, particles.length]),
      line.bursts.map(({ rgb, particles }) => [rgb, particles.length]),
    );
  }
  assert.deepEqual(lines, []);
  assert.deepEqual([...kindsMet].sort(), Object.keys(lists).sort());
});

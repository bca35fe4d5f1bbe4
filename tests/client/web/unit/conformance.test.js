// examples/conformance, which tests/client/core/predict/conformance_test.c holds the C library to.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Client, ROCK_FACES, Type, decode, rockVertices } from '../../../../client/web/lib/index.js';

const linesOf = (name) =>
  readFileSync(new URL(`../../../../examples/conformance/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const near = (actual, expected) => actual.every((value, i) => Math.abs(value - expected[i]) < 0.001);

function* messagesOf(hex) {
  for (let bytes = Buffer.from(hex, 'hex'); bytes.length > 0; bytes = bytes.subarray(4 + bytes.readUInt32BE()))
    yield decode(new Uint8Array(bytes.subarray(4, 4 + bytes.readUInt32BE())));
}

function checkView(client, scene, { at, view }) {
  assert.equal(Object.values(scene.entities).flat().length, view.length, `entities at ${at}`);
  for (const [kind, id, x, y, heading] of view) {
    const drawn = scene.entities[client.welcome.kinds[kind].name].filter((entity) => entity.id === id);
    const matches = ({ pose }) => near([pose.x, pose.y, Math.sin((pose.heading - heading) / 2)], [x, y, 0]);
    assert.ok(drawn.some(matches), `at ${at}, ${[kind, id, x, y, heading]}: ${JSON.stringify(drawn[0]?.pose)}`);
  }
}

for (const name of ['thin', 'terrain', 'battle']) {
  test(`the stream and inputs of ${name}.jsonl give its views, and its ship bit for bit`, () => {
    const sent = [];
    let client;
    for (const line of linesOf(name)) {
      for (const message of messagesOf(line.receive ?? '')) {
        if (message[0] === Type.WELCOME) client = new Client(message[1], (input) => sent.push(input.slice(1)));
        else client.receive(message, line.at);
      }
      if (!line.steer) continue;
      const [moveX, moveY, aim, buttons] = line.steer;
      client.steer({ moveX, moveY, aim, buttons }, line.at);
      const scene = client.frame(line.at);
      assert.deepEqual(sent.splice(0), line.sent);
      const drawn = [scene.poseTick, scene.centre.x, scene.centre.y];
      assert.ok(near(drawn, [line.tick, ...line.centre]), `at ${line.at}: ${drawn}`);
      const { own, predicting } = client.predictor;
      assert.equal(predicting, 'own' in line);
      if (predicting) assert.ok([own.x, own.y, own.vx, own.vy, own.heading].every((value, i) => value === line.own[i]));
      if (line.view) checkView(client, scene, line);
    }
  });
}

test('rocks have the recorded shapes', () => {
  for (const { id, half, ripple, tick, vertices, faces } of linesOf('rocks')) {
    const [hx, hy, hz] = half;
    const rock = { id, pose: { qx: 0, qy: 0, qz: 0, qw: 1 }, status: { hx, hy, hz, ripples: [ripple] } };
    assert.ok(rockVertices(rock, tick, 60).vertices.every((vertex, i) => near(vertex, vertices[i])));
    assert.deepEqual(ROCK_FACES, faces);
  }
});

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { POSE_AT_REST } from '../../../../client/web/lib/motion.js';
import { FACES, rockVertices } from '../../../../client/web/lib/rock_mesh.js';

const rock = (id, ripples = 0, pose = POSE_AT_REST) => ({ id, pose, status: { hx: 60, hy: 30, hz: 40, ripples } });
const reach = (vertices, axis) => Math.max(...vertices.map((vertex) => Math.abs(vertex[axis])));

test('a rock is a closed solid whose faces all wind one way', () => {
  const edges = new Set(FACES.flatMap((face) => face.map((from, i) => `${from} ${face[(i + 1) % 3]}`)));
  assert.equal(edges.size, 3 * FACES.length);
  for (const edge of edges) assert.ok(edges.has(edge.split(' ').reverse().join(' ')), edge);
});

test('a rock nearly fills its hitbox, and turns with it', () => {
  const quarterTurn = { ...POSE_AT_REST, qz: Math.SQRT1_2, qw: Math.SQRT1_2 };
  for (let id = 1; id <= 50; id++) {
    const { vertices } = rockVertices(rock(id, 0, quarterTurn), 0, 60);
    [30, 60, 40].forEach((half, axis) =>
      assert.ok(reach(vertices, axis) <= half && reach(vertices, axis) > 0.95 * half),
    );
  }
});

test('a ripple runs from the hit to the far side, and is then over', () => {
  const hit = rock(1, [[100, 0.5, 1, 0, 0]]);
  const crestX = (tick) => {
    const { vertices, lifts } = rockVertices(hit, tick, 60);
    return vertices[lifts.indexOf(Math.max(...lifts))][0];
  };
  assert.ok(crestX(100) > 50 && Math.abs(crestX(130)) < 15 && crestX(155) < -45);
  assert.deepEqual(rockVertices(hit, 160, 60), rockVertices(rock(1), 160, 60));
});

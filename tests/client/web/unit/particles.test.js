import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Camera, EYE_Z } from '../../../../client/web/model/camera.js';
import { ParticlePool } from '../../../../client/web/model/particles.js';

const camera = new Camera(); // 1600 by 900, around the origin.

/** A particle of size 1. */
const particle = ({ vx = 0, vz = 0, lifeS = 2 }) => [vx, 0, vz, 16, 100 * lifeS];
const burst = (place, particles) => ({
  tick: 0,
  x: 0,
  y: 0,
  z: 0,
  rgb: 0,
  alpha: 1,
  ...place,
  particles: particles.flatMap(particle),
});

function afterASecond(...bursts) {
  const pool = new ParticlePool(16);
  bursts.forEach((each) => pool.launch(each));
  return pool.sample(camera, 60, 60);
}

test("a particle is drawn at its emitter's depth plus its own, counted once", () => {
  const [spark] = afterASecond(burst({ x: 100, z: 0.4 * EYE_Z }, [{ vz: 0.1 * EYE_Z }]));
  assert.deepEqual([spark.depth, spark.x, spark.radius], [EYE_Z / 2, 200, 2]);
});

test('a burst far from the plane is culled exactly where it is drawn off the screen', () => {
  // Halfway to the eye the edge of the screen is at 400, and as far below the plane as the eye is above, at 1600.
  for (const [z, vz, edge] of [
    [0.4 * EYE_Z, 0.1 * EYE_Z, 400],
    [-0.8 * EYE_Z, -0.2 * EYE_Z, 1600],
  ]) {
    const sparks = afterASecond(
      burst({ z }, [
        { vx: edge, vz },
        { vx: edge + 10, vz },
      ]),
    );
    assert.deepEqual(
      sparks.map((spark) => spark.x),
      [camera.halfWidth],
    );
  }
  assert.deepEqual(afterASecond(burst({ z: 2 * EYE_Z }, [{}])), []);
});

test('particles of different bursts are sorted together, farthest first', () => {
  const sparks = afterASecond(
    burst({ z: 300 }, [{ vz: -500 }, { vz: 0 }]),
    burst({ z: -300 }, [{ vz: 400 }, { vz: 0 }]),
  );
  assert.deepEqual(
    sparks.map((spark) => spark.depth),
    [-300, -200, 100, 300],
  );
});

test('every particle comes back to the pool, seen or not, and can be launched again', () => {
  const pool = new ParticlePool(8);
  const lives = [1, 3, 2, 1, 3, 2].map((lifeS) => ({ lifeS }));
  for (let round = 0; round < 3; round++) {
    pool.launch(burst({ x: 1e6 }, lives));
    pool.launch(burst({}, lives));
    const counts = [0, 60, 120, 180].map((tick) => [pool.sample(camera, tick, 60).length, pool.liveCount]);
    assert.deepEqual(counts, [
      [2, 8],
      [1, 5],
      [1, 3],
      [0, 0],
    ]);
  }
});

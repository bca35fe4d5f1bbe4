// Asteroids, as flat-shaded solids.

import { clamp, mix, noise } from '../model/maths.js';
import { FACES, rockVertices } from '../model/rock_mesh.js';
import { fill, stroke } from './brush.js';

/** @typedef {import('../model/motion.js').Vector} Vector */

const TOWARDS_LIGHT = [-0.5, -0.62, 0.6];
const SHADOW = [24, 25, 44];
const STONES = [
  [222, 196, 164],
  [198, 190, 186],
  [214, 172, 140],
];
const HEAT = [255, 170, 70];

/** Of unit length. @param {Vector} a @param {Vector} b @param {Vector} c */
function normalOf([ax, ay, az], [bx, by, bz], [cx, cy, cz]) {
  const x = (by - ay) * (cz - az) - (bz - az) * (cy - ay);
  const y = (bz - az) * (cx - ax) - (bx - ax) * (cz - az);
  const z = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
  const length = Math.hypot(x, y, z) || 1;
  return [x / length, y / length, z / length];
}

/** @param {number[]} stone @param {number[]} normal @param {number} grain @param {number} lift */
function shade(stone, normal, grain, lift) {
  const facing = normal[0] * TOWARDS_LIGHT[0] + normal[1] * TOWARDS_LIGHT[1] + normal[2] * TOWARDS_LIGHT[2];
  const light = clamp(0.2 + 0.74 * facing, 0.07, 1) * (0.9 + 0.1 * grain);
  const heat = clamp(4.5 * lift, 0, 0.85);
  return `rgb(${stone.map((value, i) => Math.round(mix(mix(SHADOW[i], value, light), HEAT[i], heat)))})`;
}

/** The edges that only one of these faces has. @param {number[][]} faces */
function silhouette(faces) {
  const edges = faces.flatMap((face) => face.map((from, i) => [from, face[(i + 1) % 3]]));
  const keys = new Set(edges.map(([from, to]) => (from << 16) | to));
  return edges.filter(([from, to]) => !keys.has((to << 16) | from));
}

/** About the origin. @param {import('./brush.js').Frame} frame @param {import('../model/mirror.js').Entity} rock */
function drawRock({ context, scene, session }, rock) {
  const rippleLifeTicks = session.tunables['asteroids.ripple_life_s'] * scene.tickRate;
  const { vertices, lifts } = rockVertices(rock, scene.tick, rippleLifeTicks);
  const facets = FACES.map((face, index) => {
    const [a, b, c] = face.map((corner) => vertices[corner]);
    return { face, index, a, b, c, normal: normalOf(a, b, c), depth: a[2] + b[2] + c[2] };
  })
    .filter(({ normal }) => normal[2] > 0)
    .sort((one, other) => one.depth - other.depth);

  // The facets cover the inner half of the outline, and any of it that crosses the rock.
  context.beginPath();
  for (const [from, to] of silhouette(facets.map(({ face }) => face))) {
    context.moveTo(vertices[from][0], vertices[from][1]);
    context.lineTo(vertices[to][0], vertices[to][1]);
  }
  stroke(context, '#b9a791', 3);

  for (const { face, index, a, b, c, normal } of facets) {
    const lift = (lifts[face[0]] + lifts[face[1]] + lifts[face[2]]) / 3;
    const style = shade(STONES[rock.id % STONES.length], normal, noise(rock.id, index), lift);
    context.beginPath();
    for (const [x, y] of [a, b, c]) context.lineTo(x, y);
    context.closePath();
    fill(context, style);
    stroke(context, style, 0.7); // Closes the hairline that antialiasing leaves between neighbours.
  }
}

/** @param {import('./brush.js').Frame} frame */
export function drawRocks(frame) {
  const { context, camera, scene } = frame;
  for (const rock of [...scene.entities.asteroid].sort((a, b) => a.pose.z - b.pose.z)) {
    const seen = camera.project(rock.pose, 1.2 * Math.hypot(rock.status.hx, rock.status.hy, rock.status.hz));
    if (!seen) continue;
    context.save();
    context.transform(seen.scale, 0, 0, seen.scale, seen.x, seen.y);
    drawRock(frame, rock);
    context.restore();
  }
}

// Asteroids, as flat-shaded solids.

import { clamp, mix, noise } from '../lib/maths.js';
import { FACES, rockVertices } from '../lib/rock_mesh.js';
import { fill, stroke } from './brush.js';

/** @typedef {import('../lib/motion.js').Vector} Vector */

const TOWARDS_LIGHT = [-0.5, -0.62, 0.6];
const SHADOW = [24, 25, 44];
const STONES = [
  [222, 196, 164],
  [198, 190, 186],
  [214, 172, 140],
];
const HEAT = [255, 170, 70];
const LIGHT_STEPS = 40;
const HEAT_STEPS = 16;

/** Made once, as a browser parses a new colour slowly: by stone, then light, then the heat of a ripple. */
const STYLES = STONES.map((stone) =>
  Array.from({ length: LIGHT_STEPS + 1 }, (_, light) =>
    Array.from({ length: HEAT_STEPS + 1 }, (_, heat) => {
      const lit = stone.map((value, i) => mix(SHADOW[i], value, light / LIGHT_STEPS));
      return `rgb(${lit.map((value, i) => Math.round(mix(value, HEAT[i], heat / HEAT_STEPS)))})`;
    }),
  ),
);

/** The face on the other side of each edge of each face. */
const NEIGHBOURS = FACES.map((face, index) =>
  face.map((from, i) =>
    FACES.findIndex((other, j) => j !== index && other.includes(from) && other.includes(face[(i + 1) % 3])),
  ),
);

/** From -1 to 1, or null for a face that is turned away from the eye. @param {Vector} a @param {Vector} b @param {Vector} c */
function facingLight(a, b, c) {
  const z = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  if (z <= 0) return null;
  const x = (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]);
  const y = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
  return (x * TOWARDS_LIGHT[0] + y * TOWARDS_LIGHT[1] + z * TOWARDS_LIGHT[2]) / Math.sqrt(x * x + y * y + z * z);
}

/** The faces that the eye sees, farthest first. @param {number} id @param {ReturnType<typeof rockVertices>} mesh */
function facetsOf(id, { vertices, lifts }) {
  const facets = [];
  for (let index = 0; index < FACES.length; index++) {
    const [a, b, c] = FACES[index];
    const facing = facingLight(vertices[a], vertices[b], vertices[c]);
    if (facing === null) continue;
    const light = clamp(0.2 + 0.74 * facing, 0.07, 1) * (0.9 + 0.1 * noise(id, index));
    const heat = clamp(1.5 * (lifts[a] + lifts[b] + lifts[c]), 0, 0.85);
    const style = STYLES[id % STYLES.length][Math.round(light * LIGHT_STEPS)][Math.round(heat * HEAT_STEPS)];
    facets.push({ index, style, depth: vertices[a][2] + vertices[b][2] + vertices[c][2] });
  }
  return facets.sort((one, other) => one.depth - other.depth);
}

/** @param {CanvasRenderingContext2D} context @param {Vector[]} vertices @param {Set<number>} seen Faces. */
function drawSilhouette(context, vertices, seen) {
  context.beginPath();
  for (const index of seen) {
    for (let edge = 0; edge < 3; edge++) {
      if (seen.has(NEIGHBOURS[index][edge])) continue;
      const [from, to] = [vertices[FACES[index][edge]], vertices[FACES[index][(edge + 1) % 3]]];
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0], to[1]);
    }
  }
  stroke(context, '#b9a791', 3);
}

/** About the origin. @param {import('./brush.js').Frame} frame @param {import('../lib/mirror.js').Entity} rock */
function drawRock({ context, scene, session }, rock) {
  const mesh = rockVertices(rock, scene.tick, session.tunables['asteroids.ripple_life_s'] * scene.tickRate);
  const facets = facetsOf(rock.id, mesh);
  // The facets then cover the inner half of this line, and any of it that crosses the rock.
  drawSilhouette(context, mesh.vertices, new Set(facets.map(({ index }) => index)));
  for (const { index, style } of facets) {
    context.beginPath();
    for (const corner of FACES[index]) context.lineTo(mesh.vertices[corner][0], mesh.vertices[corner][1]);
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

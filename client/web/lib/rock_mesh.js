// An asteroid's solid: its hitbox with the corners worn off, made lumpy by its id and rippled by its hits.

import { clamp, noise } from './maths.js';
import { rotate } from './motion.js';

const CELLS = 4;
/** 2 would be an ellipsoid, and infinity the box itself. */
const SQUARENESS = 4.5;
const LUMPINESS = 0.13;
const RIPPLE_WIDTH = 0.55;
const SWELL_MAX = 0.35;

/** @typedef {import('./motion.js').Vector} Vector */

/** Cuts each side of a cube into triangles, which wind anticlockwise seen from outside. */
function cutCube() {
  /** @type {Vector[]} */
  const corners = [];
  /** @type {number[][]} */
  const faces = [];
  const indexOf = (/** @type {Vector} */ point) => {
    const index = corners.findIndex((corner) => corner.every((value, axis) => value === point[axis]));
    return index < 0 ? corners.push(point) - 1 : index;
  };
  for (let side = 0; side < 6; side++) {
    const [axis, sign] = [side % 3, side < 3 ? 1 : -1];
    const at = (/** @type {number} */ u, /** @type {number} */ v) => {
      /** @type {Vector} */
      const point = [0, 0, 0];
      point[axis] = sign;
      point[(axis + 1) % 3] = sign * ((2 * u) / CELLS - 1);
      point[(axis + 2) % 3] = (2 * v) / CELLS - 1;
      return indexOf(point);
    };
    for (let cell = 0; cell < CELLS * CELLS; cell++) {
      const [u, v] = [cell % CELLS, Math.floor(cell / CELLS)];
      const [a, b, c, d] = [at(u, v), at(u + 1, v), at(u + 1, v + 1), at(u, v + 1)];
      if (noise(side, cell) < 0.5) faces.push([a, b, c], [a, c, d]);
      else faces.push([a, b, d], [b, c, d]);
    }
  }
  return { corners, faces };
}

const { corners, faces } = cutCube();

/** Three indices into a rock's vertices for each. */
export const FACES = faces;

/** @type {WeakMap<object, Vector[]>} */
const shapes = new WeakMap();

/** The vertices within a box of half extents 1. @param {{id: number}} rock */
function shapeOf(rock) {
  const shape =
    shapes.get(rock) ??
    corners.map((corner, i) => {
      const moved = corner.map((value, axis) => value + 0.3 * (noise(rock.id, 4 * i + axis) - 0.5));
      const norm = moved.reduce((sum, value) => sum + Math.abs(value) ** SQUARENESS, 0) ** (1 / SQUARENESS);
      const reach = (1 - LUMPINESS * noise(rock.id, 4 * i + 3) ** 2) / norm;
      return /** @type {Vector} */ (moved.map((value) => value * reach));
    });
  shapes.set(rock, shape);
  return shape;
}

/**
 * How far a vertex is lifted, as a share: each ripple is a crest that runs from the hit to the far side as it fades.
 * @param {Vector} vertex @param {number[][]} ripples @param {number} tick @param {number} lifeTicks
 */
function liftAt([x, y, z], ripples, tick, lifeTicks) {
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  let lift = 0;
  for (const [startTick, amplitude, nx, ny, nz] of ripples) {
    const age = (tick - startTick) / lifeTicks;
    if (!(age >= 0 && age < 1)) continue;
    const cosine = (x * nx + y * ny + z * nz) / length;
    const offCrest = (Math.acos(clamp(cosine, -1, 1)) - age * Math.PI) / RIPPLE_WIDTH;
    lift += amplitude * (1 - age) * Math.exp(-offCrest * offCrest) * Math.cos(2 * offCrest);
  }
  return clamp(lift, -SWELL_MAX, SWELL_MAX);
}

/**
 * A rock's vertices about its centre, in the world's axes, and how much each is lifted by ripples.
 * @param {Pick<import('./mirror.js').Entity, 'id' | 'pose' | 'status'>} rock
 * @param {number} tick @param {number} rippleLifeTicks
 */
export function rockVertices(rock, tick, rippleLifeTicks) {
  const { hx, hy, hz, ripples } = rock.status;
  /** @type {Vector[]} */
  const local = shapeOf(rock).map(([x, y, z]) => [x * hx, y * hy, z * hz]);
  const lifts = corners.map(([x, y, z]) =>
    ripples ? liftAt([x * hx, y * hy, z * hz], ripples, tick, rippleLifeTicks) : 0,
  );
  const vertices = local.map(([x, y, z], i) => {
    const swell = 1 + lifts[i];
    return rotate(rock.pose, [x * swell, y * swell, z * swell]);
  });
  return { vertices, lifts };
}

// What stops a ship: pieces, floaters, walls and the edge of the world.

import { noise } from '../lib/maths.js';
import { Colour, circle, css, fill, polygon, stroke } from './brush.js';

/** @typedef {import('../lib/mirror.js').Entity} Entity */

const WALL_LAYER = 2;
const LAYER_LOOKS = [
  { top: '#18264a', side: '#0d1630', edge: 0x5b86e5 },
  { top: '#252152', side: '#151336', edge: 0x9d8cf5 },
];
const COVER_LOOK = { top: '#3a4557', side: '#252d3a', edge: 0xcbd5e1 };
const STRIPE_SPACING = 48;

/** Begins a path. @param {CanvasRenderingContext2D} context @param {Entity} shape */
export function outlineTerrain(context, { pose, status }) {
  context.beginPath();
  if (status.verts.length) polygon(context, pose, status.verts);
  else circle(context, pose, status.radius);
}

/** @param {Entity} shape */
function reachOf({ status: { verts, radius } }) {
  return verts.length ? Math.max(...verts.map(Math.abs)) : radius;
}

/** @param {Entity} shape */
function lookOf({ status }) {
  return status.stops_bullets ? COVER_LOOK : (LAYER_LOOKS[status.layer] ?? LAYER_LOOKS[0]);
}

/** Each side's two ends and its direction. @param {number[]} verts */
function sidesOf(verts) {
  return Array.from({ length: verts.length / 2 }, (_, side) => {
    const [i, j] = [2 * side, (2 * side + 2) % verts.length];
    const ends = [verts[i], verts[i + 1], verts[j], verts[j + 1]];
    return { ends, angle: Math.atan2(ends[3] - ends[1], ends[2] - ends[0]) };
  });
}

/** @param {number[]} verts */
function isConcave(verts) {
  return sidesOf(verts).some(({ angle }, i, sides) => Math.sin(sides[(i + 1) % sides.length].angle - angle) < -0.01);
}

/** A concave shape has no middle to lean towards, so its sides are lit in strips. The path is its outline.
 * @param {CanvasRenderingContext2D} context @param {Entity} shape */
function drawLitSides(context, shape) {
  context.save();
  context.clip();
  context.lineJoin = 'bevel';
  for (const { ends, angle } of sidesOf(shape.status.verts)) {
    context.beginPath();
    polygon(context, shape.pose, ends);
    stroke(context, css(lookOf(shape).edge, 0.3 * ((1 + Math.sin(angle + 2.2)) / 2) ** 1.5), 18);
  }
  context.restore();
}

/** What stops bullets has a heavy steel rim. @param {CanvasRenderingContext2D} context @param {Entity} shape */
function drawArmour(context, shape) {
  outlineTerrain(context, shape);
  stroke(context, css(COVER_LOOK.edge), 5);
  stroke(context, '#475366', 1.2);
}

/** A cut gem: a flat top, and sides lit from the upper left. @param {CanvasRenderingContext2D} context @param {Entity} shape */
function drawBevel(context, shape) {
  const { id, pose, status } = shape;
  const { verts } = /** @type {{verts: number[]}} */ (status);
  const { top, edge } = lookOf(shape);
  const mean = (/** @type {number} */ axis) =>
    verts.reduce((sum, value, i) => sum + (i % 2 === axis ? value : 0), 0) / (verts.length / 2);
  const middle = [mean(0), mean(1)];
  const inset = 0.6 + 0.15 * noise(id, 0);
  const inner = verts.map((value, i) => middle[i % 2] + (value - middle[i % 2]) * inset);
  for (let i = 0; i < verts.length; i += 2) {
    const j = (i + 2) % verts.length;
    const facing = Math.atan2(verts[i + 1] + verts[j + 1] - 2 * middle[1], verts[i] + verts[j] - 2 * middle[0]);
    const side = [...verts.slice(i, i + 2), ...verts.slice(j, j + 2), inner[j], inner[j + 1], inner[i], inner[i + 1]];
    context.beginPath();
    polygon(context, pose, side);
    fill(context, css(edge, 0.36 * ((1 + Math.cos(facing + 2.2)) / 2) ** 1.5));
  }
  context.beginPath();
  polygon(context, pose, inner);
  fill(context, top);
  stroke(context, css(edge, 0.25), 1);
}

/** @param {CanvasRenderingContext2D} context @param {Entity} shape */
function drawPiece(context, shape) {
  const { top, side, edge } = lookOf(shape);
  const concave = isConcave(shape.status.verts);
  const bevelled = shape.status.verts.length > 0 && !concave;
  outlineTerrain(context, shape);
  stroke(context, css(edge, 0.09), 12);
  fill(context, bevelled ? side : top);
  if (bevelled) drawBevel(context, shape);
  if (concave) drawLitSides(context, shape);
  outlineTerrain(context, shape);
  stroke(context, css(edge, 0.9), 1.6);
}

/** @param {import('./brush.js').Frame} frame @param {Entity} wall */
function drawWall({ context, camera }, wall) {
  outlineTerrain(context, wall);
  stroke(context, css(Colour.WALL, 0.12), 18);
  fill(context, '#24101c');
  stroke(context, css(Colour.WALL), 2.5);

  context.save();
  context.clip();
  context.beginPath();
  const spacing = STRIPE_SPACING * Math.ceil(camera.halfWidth / 2000);
  const [top, bottom] = [camera.y - camera.halfHeight - spacing, camera.y + camera.halfHeight + spacing];
  const first = Math.floor((camera.x - camera.halfWidth + top) / spacing) * spacing;
  for (let sum = first; sum < camera.x + camera.halfWidth + bottom; sum += spacing) {
    context.moveTo(sum - top, top);
    context.lineTo(sum - bottom, bottom);
  }
  stroke(context, css(Colour.WALL, 0.2), spacing / 4);
  context.restore();
}

/** @param {import('./brush.js').Frame} frame */
export function drawTerrain(frame) {
  const { context, camera, scene } = frame;
  const shapes = scene.entities.terrain.filter((shape) => camera.sees(shape.pose, reachOf(shape) + 10));
  for (const shape of shapes) if (shape.status.layer !== WALL_LAYER) drawPiece(context, shape);
  for (const shape of shapes) if (shape.status.layer === WALL_LAYER) drawWall(frame, shape);
  for (const shape of shapes) if (shape.status.stops_bullets) drawArmour(context, shape);
}

/** @param {import('./brush.js').Frame} frame */
export function drawWorldEdge({ context, camera, session }) {
  const [width, height] = [session.tunables['world.width'], session.tunables['world.height']];
  const { x, y, halfWidth, halfHeight } = camera;
  if (x > halfWidth && y > halfHeight && x < width - halfWidth && y < height - halfHeight) return;
  context.beginPath();
  context.rect(0, 0, width, height);
  stroke(context, css(Colour.SHIELD, 0.1), 14);
  stroke(context, css(Colour.SHIELD, 0.6), 2);
  context.rect(x - 2 * halfWidth, y - 2 * halfHeight, 4 * halfWidth, 4 * halfHeight);
  context.fillStyle = 'rgba(2,4,10,0.55)';
  context.fill('evenodd');
}

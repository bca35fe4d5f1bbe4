// The shapes that the server tests, over the art.

import { rotate } from '../lib/motion.js';
import { circle, stroke } from './brush.js';
import { outlineTerrain } from './terrain.js';

const HITBOX = '#fde047';

/** @param {CanvasRenderingContext2D} context @param {import('../lib/mirror.js').Entity} rock */
function outlineBox(context, { pose, status: { hx, hy, hz } }) {
  // Each bit of a corner's number is a side, so an edge joins two corners that differ in one bit.
  const corners = Array.from({ length: 8 }, (_, i) =>
    rotate(pose, [i & 1 ? hx : -hx, i & 2 ? hy : -hy, i & 4 ? hz : -hz]),
  );
  context.beginPath();
  corners.forEach(([x, y], i) => {
    for (const bit of [1, 2, 4].filter((side) => i & side)) {
      context.moveTo(pose.x + x, pose.y + y);
      context.lineTo(pose.x + corners[i ^ bit][0], pose.y + corners[i ^ bit][1]);
    }
  });
}

/** @param {CanvasRenderingContext2D} context @param {import('../lib/mirror.js').Entity} entity */
function outline(context, entity) {
  const { kind, pose, status } = entity;
  if (kind.name === 'asteroid') outlineBox(context, entity);
  else if (kind.name === 'terrain') outlineTerrain(context, entity);
  else if (kind.name === 'roid') {
    context.beginPath();
    context.rect(pose.x - status.radius, pose.y - status.radius, 2 * status.radius, 2 * status.radius);
  } else circle(context, pose, status.radius ?? 0);
}

/** @param {import('./brush.js').Frame} frame */
export function drawHitboxes({ context, camera, scene }) {
  for (const entity of Object.values(scene.entities).flat()) {
    if (entity.status.alive === 0 || entity.kind.name === 'zone') continue;
    outline(context, entity);
    stroke(context, HITBOX, 1 / camera.zoom);
  }
  if (!scene.followed) return;
  circle(context, scene.followed.pose, scene.state.hud.magnet_range);
  stroke(context, 'rgba(74,222,128,0.5)', 1 / camera.zoom);
}

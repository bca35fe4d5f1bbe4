// The zones that a game shows, in their team's colour.

import { circle, css, fill, label, stroke, teamColour } from './brush.js';

/** Begins a path. @param {CanvasRenderingContext2D} context @param {import('../lib/mirror.js').Entity} zone */
export function outlineZone(context, { pose, status: { radius, hx, hy } }) {
  context.beginPath();
  if (hx) context.rect(pose.x - hx, pose.y - hy, 2 * hx, 2 * hy);
  else circle(context, pose, radius);
}

/** @param {import('./brush.js').Frame} frame */
export function drawZones(frame) {
  const { context, camera, scene } = frame;
  for (const zone of scene.entities.zone ?? []) {
    const { pose, status } = zone;
    if (!camera.sees(pose, status.radius + 10)) continue;
    const rgb = teamColour(status.team);
    outlineZone(context, zone);
    fill(context, css(rgb, 0.08));
    stroke(context, css(rgb, 0.12), 12);
    stroke(context, css(rgb, 0.7), 2);
    label(frame, status.name || '', { x: pose.x, y: pose.y - (status.hy || status.radius) + 20 }, 16, css(rgb, 0.9));
  }
}

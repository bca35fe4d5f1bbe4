// Any kind of entity that has no painter of its own.

import { circle, fill, stroke } from './brush.js';

const PAINTED = new Set(['ship', 'orb', 'asteroid', 'bullet', 'debris', 'terrain', 'roid', 'actor', 'zone']);

/** @param {import('./brush.js').Frame} frame */
export function drawCircles({ context, camera, scene }) {
  for (const [kind, entities] of Object.entries(scene.entities)) {
    if (PAINTED.has(kind)) continue;
    for (const { pose, status } of entities) {
      if (!camera.sees(pose, status.radius)) continue;
      circle(context, pose, status.radius);
      fill(context, 'rgba(226,232,240,0.35)');
      stroke(context, '#e2e8f0', 2);
    }
  }
}

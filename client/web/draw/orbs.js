// XP orbs, and the golden rings that point them out until the first is collected.

import { Colour, circle, css, fill, glow, stroke } from './brush.js';

/** @param {number} amount */
const drawnRadius = (amount) => (9 * Math.min(2, 1 + 0.16 * Math.log2(Math.max(1, amount)))) / 2;

/** @param {import('./brush.js').Frame} frame */
export function drawOrbs({ context, camera, scene, timeS }) {
  const teaching = scene.followed && !scene.state.hud.picked_up;
  const pulse = 0.5 + 0.5 * Math.sin(5 * timeS);
  for (const { id, pose, status } of scene.entities.orb) {
    if (!camera.sees(pose, 40)) continue;
    const radius = drawnRadius(status.amount);
    glow(context, pose, radius * (3.8 + 0.4 * Math.sin(3 * timeS + id)), Colour.ORB, 0.75);
    circle(context, pose, radius);
    fill(context, css(Colour.ORB));
    circle(context, { x: pose.x - 0.2 * radius, y: pose.y - 0.2 * radius }, 0.5 * radius);
    fill(context, '#e6fff0');
    if (!teaching) continue;
    circle(context, pose, radius + 5 + 4 * pulse);
    stroke(context, css(Colour.TUTORIAL, 1 - 0.55 * pulse), 2);
  }
}

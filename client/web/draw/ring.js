// The ring: a band of haze that thins as it is broken, its roids, and those that hoard a talent.

import { TURN, noise } from '../model/maths.js';
import { Colour, css, fill, glow, polygon, stroke } from './brush.js';

const HAZE_REACH = 70;
/** With more than this in sight, plain squares do, and keep the frame rate up. */
const DETAILED_MAX = 1500;
const SHADES = ['#4c6c9c', '#6489bd', css(Colour.ROID)];
const DIAMOND = [0, -1, 0.8, 0, 0, 1, -0.8, 0];
const CHIPS = Array.from({ length: 16 }, (_, chip) =>
  Array.from({ length: 6 }, (_, corner) => {
    const angle = ((corner + 0.6 * noise(chip, corner)) / 6) * TURN;
    const reach = 0.9 + 0.35 * noise(chip, corner + 6);
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  }).flat(),
);

/** @param {import('./brush.js').Frame} frame */
function drawHaze({ context, camera, session }) {
  const { ring_top, ring_height, integrity } = session.overview.figures;
  const [top, height] = [ring_top - HAZE_REACH, ring_height + 2 * HAZE_REACH];
  if (integrity === 0 || !camera.sees({ x: camera.x, y: top + height / 2 }, height / 2)) return;
  const gradient = context.createLinearGradient(0, top, 0, top + height);
  for (let step = 0; step <= 8; step++)
    gradient.addColorStop(step / 8, css(0x4f8ff0, (0.05 + 0.15 * integrity) * Math.sin((step / 8) * Math.PI) ** 2));
  context.fillStyle = gradient;
  context.fillRect(camera.x - camera.halfWidth, top, 2 * camera.halfWidth, height);
}

/** @param {import('./brush.js').Frame} frame @param {import('../model/mirror.js').Entity} roid */
function drawTalent({ context, timeS }, { id, pose, status }) {
  const pulse = 0.5 + 0.5 * Math.sin(4 * timeS + id);
  const size = Math.max(6, 1.4 * status.radius);
  glow(context, pose, size + 20 + 6 * pulse, Colour.TALENT, 0.9);
  context.beginPath();
  polygon(context, pose, DIAMOND, size);
  fill(context, css(Colour.TALENT));
  stroke(context, '#fdf0ff', 1.4);
}

/** @param {import('./brush.js').Frame} frame */
export function drawRing(frame) {
  const { context, camera, scene } = frame;
  drawHaze(frame);
  const roids = scene.entities.roid.filter((roid) => camera.sees(roid.pose, roid.status.radius + 30));
  const detailed = roids.length <= DETAILED_MAX;
  for (const { id, pose, status } of roids) {
    const { radius } = status;
    context.fillStyle = SHADES[id % SHADES.length];
    if (detailed) {
      context.beginPath();
      polygon(context, pose, CHIPS[id % CHIPS.length], radius);
      context.fill();
      if (radius > 3) stroke(context, 'rgba(205,228,255,0.7)', 0.9);
    } else context.fillRect(pose.x - radius, pose.y - radius, 2 * radius, 2 * radius);
  }
  for (const roid of roids) if (roid.status.talent) drawTalent(frame, roid);
}

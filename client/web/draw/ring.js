// The ring: a band of haze that thins as it is broken, its roids, and those that hoard a talent.

import { TURN, noise, wrap } from '../lib/maths.js';
import { Colour, circle, css, fill, glow, makeSprite, polygon, stroke } from './brush.js';

const HAZE_REACH = 70;
/** A chip's picture reaches this many radii from its middle. */
const CHIP_REACH = 1.35;
const CHIP_PX = 32;
/** With so few left, each is marked and the nearest is pointed to. */
const LAST_ROIDS = 25;
const POINTER = [12, 0, -7, 9, -3, 0, -7, -9];
const SHADES = ['#4c6c9c', '#6489bd', css(Colour.ROID)];
const DIAMOND = [0, -1, 0.8, 0, 0, 1, -0.8, 0];

/** Pictures and not paths, as a dense ring has thousands in sight. */
const chips = Array.from({ length: 24 }, (_, chip) =>
  makeSprite(CHIP_PX, (context) => {
    const verts = Array.from({ length: 6 }, (_, corner) => {
      const angle = ((corner + 0.6 * noise(chip, corner)) / 6) * TURN;
      const reach = 0.9 + 0.35 * noise(chip, corner + 6);
      return [reach * Math.cos(angle), reach * Math.sin(angle)];
    });
    polygon(context, { x: CHIP_PX / 2, y: CHIP_PX / 2 }, verts.flat(), CHIP_PX / 2 / CHIP_REACH);
    fill(context, SHADES[chip % SHADES.length]);
    stroke(context, 'rgba(205,228,255,0.75)', 1.5);
  }),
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

/** @param {import('./brush.js').Frame} frame @param {import('../lib/mirror.js').Entity} roid */
function drawTalent({ context, timeS }, { id, pose, status }) {
  const pulse = 0.5 + 0.5 * Math.sin(4 * timeS + id);
  const size = Math.max(6, 1.4 * status.radius);
  glow(context, pose, size + 20 + 6 * pulse, Colour.TALENT, 0.9);
  context.beginPath();
  polygon(context, pose, DIAMOND, size);
  fill(context, css(Colour.TALENT));
  stroke(context, '#fdf0ff', 1.4);
}

/** Those in view where they are, and the others by the stretch of the ring that holds them. @param {import('./brush.js').Frame} frame */
function roidPlaces({ scene, session }) {
  const { ring_density, ring_top, ring_height } = session.overview.figures;
  const width = session.tunables['world.width'];
  if (scene.entities.roid.length > 0) return scene.entities.roid.map(({ pose }) => pose);
  return [...ring_density].flatMap((density, i) => {
    const x = wrap(((i + 0.5) * width) / ring_density.length + scene.ringShift, width);
    return density ? [{ x, y: ring_top + ring_height / 2 }] : [];
  });
}

/** @param {import('./brush.js').Frame} frame */
export function markLastRoids(frame) {
  const { context, camera, scene, session, timeS } = frame;
  if (session.overview.figures.roids > LAST_ROIDS) return;
  const inSight = scene.entities.roid.filter((roid) => camera.sees(roid.pose, 0));
  for (const { pose, status } of inSight) {
    circle(context, pose, status.radius + 14 + 3 * Math.sin(5 * timeS));
    stroke(context, css(Colour.LAST_ROID), 3);
  }
  const distance = (/** @type {import('../lib/maths.js').Point} */ { x, y }) => Math.hypot(x - camera.x, y - camera.y);
  const [nearest] = roidPlaces(frame).sort((a, b) => distance(a) - distance(b));
  if (inSight.length > 0 || !nearest) return;
  context.save();
  context.translate(camera.x, camera.y);
  context.rotate(Math.atan2(nearest.y - camera.y, nearest.x - camera.x));
  context.beginPath();
  polygon(context, { x: 0.45 * Math.min(camera.halfWidth, camera.halfHeight), y: 0 }, POINTER, 1 / camera.zoom);
  fill(context, css(Colour.LAST_ROID));
  context.restore();
}

/** @param {import('./brush.js').Frame} frame */
export function drawRing(frame) {
  const { context, camera, scene } = frame;
  drawHaze(frame);
  const roids = scene.entities.roid.filter((roid) => camera.sees(roid.pose, roid.status.radius + 30));
  context.imageSmoothingQuality = 'medium'; // Or the smallest would glitter as they move.
  for (const { id, pose, status } of roids) {
    const half = CHIP_REACH * status.radius;
    context.drawImage(chips[id % chips.length], pose.x - half, pose.y - half, 2 * half, 2 * half);
  }
  context.imageSmoothingQuality = 'low';
  for (const roid of roids) if (roid.status.talent) drawTalent(frame, roid);
}

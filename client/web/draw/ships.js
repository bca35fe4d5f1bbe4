// Ships with their flames, shields and names; their bullets; and their wreckage.

import { TURN, clamp, noise } from '../model/maths.js';
import { Colour, circle, css, fill, glow, label, polygon, shipColour, stroke } from './brush.js';

/**
 * @typedef {import('./brush.js').Frame} Frame
 * @typedef {import('../model/mirror.js').Entity} Entity
 */

// In radii, with the nose along +x.
const ORIGIN = { x: 0, y: 0 };
const HULL = [
  1.45, 0, 0.15, 0.5, -0.75, 1.1, -1, 0.95, -0.55, 0.32, -0.7, 0, -0.55, -0.32, -1, -0.95, -0.75, -1.1, 0.15, -0.5,
];
const SPINE = [1.45, 0, -0.55, 0.32, -0.7, 0, -0.55, -0.32];
const CANOPY = [0.7, 0, 0.1, 0.17, -0.1, 0, 0.1, -0.17];
const CHUNK = [1.2, 0, -0.2, 0.9, -1, 0.1, -0.4, -0.9];
const TRACER_S = 0.03;
const TRACER_MAX = 60;
const DEBRIS_FADE_S = 1;

/** @param {Frame} frame @param {Entity} ship */
function drawFlame({ context, timeS }, ship) {
  const length = 1.5 + 0.7 * noise(ship.id, Math.floor(timeS * 30));
  glow(context, { x: -1.2, y: 0 }, 2.2, Colour.FLAME, 0.8);
  context.beginPath();
  polygon(context, ORIGIN, [-0.6, 0.34, -0.6 - length, 0, -0.6, -0.34]);
  fill(context, css(Colour.FLAME, 0.9));
  context.beginPath();
  polygon(context, ORIGIN, [-0.6, 0.18, -0.6 - 0.55 * length, 0, -0.6, -0.18]);
  fill(context, '#fff6dc');
}

/** @param {Frame} frame @param {Entity} ship @param {number} rgb */
function drawHull(frame, ship, rgb) {
  const { context } = frame;
  context.save();
  context.translate(ship.pose.x, ship.pose.y);
  context.rotate(ship.pose.heading);
  context.scale(ship.status.radius, ship.status.radius);
  glow(context, ORIGIN, 3.4, rgb, 0.45);
  if (ship.motion.thrust) drawFlame(frame, ship);
  context.beginPath();
  polygon(context, ORIGIN, HULL);
  fill(context, '#0b1426');
  fill(context, css(rgb, 0.35));
  stroke(context, css(rgb), 0.12);
  context.beginPath();
  polygon(context, ORIGIN, SPINE);
  fill(context, css(rgb));
  context.beginPath();
  polygon(context, ORIGIN, CANOPY);
  fill(context, '#ffffff');
  context.restore();
}

/** @param {Frame} frame @param {Entity} ship */
function drawShield({ context, timeS }, { pose, status }) {
  const radius = 1.9 * status.radius;
  circle(context, pose, radius);
  fill(context, css(Colour.SHIELD, 0.12));
  stroke(context, css(Colour.SHIELD, 0.45), 1.2);
  for (let arc = 0; arc < 3; arc++) {
    const angle = 3 * timeS + (arc * TURN) / 3;
    context.beginPath();
    context.arc(pose.x, pose.y, radius, angle, angle + 0.9);
    stroke(context, css(Colour.SHIELD), 2.2);
  }
}

/** @param {Frame} frame @param {Entity} ship @param {number} rgb */
function drawTag(frame, { id, pose, status }, rgb) {
  const { context, session } = frame;
  const y = pose.y + 1.9 * status.radius + 6;
  const hull = clamp(status.hp / session.tunables['ship.hp'], 0, 1);
  if (hull < 0.995) {
    context.fillStyle = 'rgba(255,255,255,0.2)';
    context.fillRect(pose.x - 18, y - 3, 36, 3);
    context.fillStyle = css(hull < 0.35 ? Colour.WALL : rgb);
    context.fillRect(pose.x - 18, y - 3, 36 * hull, 3);
  }
  label(frame, status.name || `Ship ${id}`, { x: pose.x, y: y + 11 }, 13, css(rgb));
}

/** @param {Frame} frame */
export function drawShips(frame) {
  for (const ship of frame.scene.entities.ship) {
    if (!ship.status.alive || !frame.camera.sees(ship.pose, 4 * ship.status.radius + 150)) continue;
    const rgb = shipColour(ship.id, frame.session.welcome.ship);
    drawHull(frame, ship, rgb);
    if (ship.status.shielded) drawShield(frame, ship);
    drawTag(frame, ship, rgb);
  }
}

/** @param {Frame} frame */
export function drawBullets({ context, camera, scene, session }) {
  for (const { pose, motion, status, enteredTick } of scene.entities.bullet) {
    const seen = camera.project(pose, TRACER_MAX + status.radius);
    if (!seen) continue;
    const rgb = status.ship ? shipColour(status.ship, session.welcome.ship) : 0xffffff;
    // A new bullet's tracer must not stick out behind its ship.
    const flownS = (scene.tick - enteredTick + 0.5) / scene.tickRate;
    const tailS = Math.min(TRACER_S, flownS, TRACER_MAX / Math.hypot(motion.vx, motion.vy)) * seen.scale;
    const width = Math.max(2, 2 * status.radius) * seen.scale;
    glow(context, seen, 5 * width, rgb, 0.7);
    context.beginPath();
    context.moveTo(seen.x, seen.y);
    context.lineTo(seen.x - motion.vx * tailS, seen.y - motion.vy * tailS);
    stroke(context, css(rgb, 0.55), 1.8 * width);
    context.beginPath();
    context.moveTo(seen.x, seen.y);
    context.lineTo(seen.x - 0.55 * motion.vx * tailS, seen.y - 0.55 * motion.vy * tailS);
    stroke(context, '#ffffff', width);
  }
}

/** @param {Frame} frame */
export function drawDebris({ context, camera, scene, timeS }) {
  for (const { id, pose, status } of scene.entities.debris) {
    const seen = camera.project(pose, 3 * status.radius);
    if (!seen) continue;
    const size = status.radius * seen.scale;
    const alpha = clamp((status.expires_tick - scene.tick) / scene.tickRate / DEBRIS_FADE_S, 0, 1);
    glow(context, seen, 3 * size, Colour.FLAME, 0.35 * alpha);
    context.save();
    context.translate(seen.x, seen.y);
    context.rotate(id + timeS * 8 * (noise(id, 0) - 0.5));
    context.beginPath();
    polygon(context, ORIGIN, CHUNK, size);
    fill(context, css(0x4a4658, alpha));
    stroke(context, css(0xffb27a, alpha), 1);
    context.restore();
  }
}

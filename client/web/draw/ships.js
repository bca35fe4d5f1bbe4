// Ships with their flames, shields and names; their bullets; and their wreckage.

import { TURN, clamp, noise } from '../lib/maths.js';
import {
  Colour,
  FLASH_S,
  circle,
  css,
  drawHealthBar,
  fill,
  glow,
  label,
  polygon,
  shipColour,
  stroke,
  teamColour,
} from './brush.js';

/**
 * @typedef {import('./brush.js').Frame} Frame
 * @typedef {import('../lib/mirror.js').Entity} Entity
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
function drawTag(frame, ship, rgb) {
  const { id, pose, status } = ship;
  const y = pose.y + 1.9 * status.radius + 6;
  const health = frame.session.healthOf(ship);
  if (status.alive && health < 0.995) drawHealthBar(frame.context, { x: pose.x, y: y - 1 }, 36, health, rgb);
  label(frame, status.name || `Ship ${id}`, { x: pose.x, y: y + 11 }, 13, css(rgb));
}

/** Where a ship lies until the game brings it back, so that its team can find it. @param {Frame} frame @param {Entity} ship @param {number} rgb */
function drawWreck({ context, timeS }, { pose, status }, rgb) {
  context.beginPath();
  polygon(context, pose, HULL, status.radius);
  fill(context, '#0b1426');
  stroke(context, css(rgb, 0.6), 1.5);
  const spread = timeS % 1;
  circle(context, pose, status.radius * (1.6 + 1.4 * spread));
  stroke(context, css(rgb, 1 - spread), 2);
}

/** @param {Frame} frame */
export function drawShips(frame) {
  const { context, camera, scene, session } = frame;
  const wrecksStay = !(session.tunables['ship.auto_respawn'] ?? true);
  for (const ship of scene.entities.ship) {
    const { id, pose, status } = ship;
    if (!(status.alive || wrecksStay) || !camera.sees(pose, 4 * status.radius + 150)) continue;
    const rgb = shipColour(session, id, status.team);
    const flashing = scene.tick - ship.hurtTick < FLASH_S * scene.tickRate;
    if (status.team && id === session.welcome.ship) {
      circle(context, pose, 1.7 * status.radius);
      stroke(context, css(Colour.OWN_SHIP, 0.8), 1.5);
    }
    if (status.alive) drawHull(frame, ship, flashing ? 0xffffff : rgb);
    else drawWreck(frame, ship, rgb);
    if (status.alive && status.shielded) drawShield(frame, ship);
    drawTag(frame, ship, rgb);
  }
}

/** @param {Frame['session']} session @param {import('../lib/protocol.js').Fields} status */
function bulletColour(session, { ship, team }) {
  if (ship) return shipColour(session, ship);
  return team ? teamColour(team) : Colour.ENEMY_SHOT;
}

/** An enemy's is slow and meant to be dodged, so it must stand out in a crowd. @param {CanvasRenderingContext2D} context @param {import('../model/camera.js').Projection} seen @param {number} rgb */
function drawShot(context, seen, rgb) {
  glow(context, seen, 22 * seen.scale, rgb, 1);
  circle(context, seen, 4.5 * seen.scale);
  fill(context, '#ffffff');
  stroke(context, css(rgb), 2.5 * seen.scale);
}

/** @param {Frame} frame */
export function drawBullets({ context, camera, scene, session }) {
  for (const { pose, motion, status, enteredTick } of scene.entities.bullet) {
    const seen = camera.project(pose, TRACER_MAX + status.radius);
    if (!seen) continue;
    const rgb = bulletColour(session, status);
    if (status.ignores_pvp) {
      drawShot(context, seen, rgb);
      continue;
    }
    // A new bullet's tracer must not stick out behind its ship.
    const flownS = Math.max(0, scene.poseTick - enteredTick + 0.5) / scene.tickRate;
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

// Actors, by their type's look. A horde is hundreds of them, so each look is painted once and then only stamped.

import { TURN } from '../lib/maths.js';
import { FLASH_S, circle, css, drawHealthBar, fill, glow, makeSprite, polygon, stroke, teamColour } from './brush.js';

/**
 * @typedef {import('./brush.js').Frame} Frame
 * @typedef {import('../lib/mirror.js').Entity} Entity
 * @typedef {import('../lib/overview.js').Look} Look
 */

/** A picture reaches this many radii from its middle. */
const REACH = 1.45;
const SPRITES_MAX = 256;
const ORIGIN = { x: 0, y: 0 };

/** With a corner along +x unless turned. @param {number} corners @param {number[]} reaches Taken in turn. */
const regular = (corners, reaches, turned = 0) =>
  Array.from({ length: corners }, (_, i) => {
    const [angle, reach] = [turned + (i * TURN) / corners, reaches[i % reaches.length]];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  }).flat();

/** In radii. Any other shape is a circle. @type {Record<string, number[] | undefined>} */
const OUTLINES = {
  square: regular(4, [1.22], TURN / 8),
  triangle: regular(3, [1.3]),
  diamond: regular(4, [1.25, 0.9]),
  hexagon: regular(6, [1.05]),
  star: regular(10, [1.3, 0.62]),
};
const EYES = [-0.3, 0.3];

/** @param {CanvasRenderingContext2D} context @param {Look} look @param {boolean} flashing */
function paint(context, look, flashing) {
  const outline = OUTLINES[look.shape];
  const trace = (/** @type {number} */ scale) => {
    context.beginPath();
    if (outline) polygon(context, ORIGIN, outline, scale);
    else circle(context, ORIGIN, scale);
  };
  context.lineJoin = 'round';
  trace(0.94);
  stroke(context, '#04060f', 0.4); // Keeps neighbours apart in a crowd.
  // A flash keeps some colour, or a boss under steady fire would only ever be white.
  fill(context, flashing ? '#ffffff' : '#0b1020');
  fill(context, css(look.rgb, flashing ? 0.35 : look.collectable ? 1 : 0.5));
  stroke(context, flashing ? '#ffffff' : css(look.rgb), 0.16);
  if (look.moves && !look.collectable) {
    for (const y of EYES) {
      circle(context, { x: 0.3, y: outline ? 0.75 * y : y }, 0.15);
      fill(context, flashing ? css(look.rgb) : '#ffffff');
    }
  } else {
    trace(0.45);
    fill(context, look.collectable ? 'rgba(255,255,255,0.85)' : css(look.rgb, 0.7));
  }
}

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/** @param {Look} look @param {boolean} flashing @param {number} radiusPx */
function spriteOf(look, flashing, radiusPx) {
  const sidePx = Math.min(1024, 2 ** Math.ceil(Math.log2(2 * REACH * Math.max(radiusPx, 4))));
  const key = `${look.shape} ${look.rgb} ${look.moves} ${look.collectable} ${flashing} ${sidePx}`;
  const sprite =
    sprites.get(key) ??
    makeSprite(sidePx, (context) => {
      const scale = sidePx / 2 / REACH;
      context.setTransform(scale, 0, 0, scale, sidePx / 2, sidePx / 2);
      paint(context, look, flashing);
    });
  if (sprites.size >= SPRITES_MAX) sprites.clear();
  sprites.set(key, sprite);
  return sprite;
}

/** Where each one last faced, which it keeps while it is too slow to say. @type {WeakMap<Entity, number>} */
const headings = new WeakMap();

/** Eases towards its course, which changes in steps with each record. @param {Entity} actor */
function headingOf(actor) {
  const { vx, vy } = actor.motion;
  const course = Math.atan2(vy, vx);
  const last = headings.get(actor) ?? course;
  const way = Math.hypot(vx, vy) < 10 ? 0 : course - last;
  const heading = last + 0.15 * (way - TURN * Math.round(way / TURN));
  headings.set(actor, heading);
  return heading;
}

/** @param {Frame} frame */
export function drawActors({ context, camera, scene, session, timeS }) {
  const inSight = (scene.entities.actor ?? []).filter(({ pose, status }) => camera.sees(pose, 3 * status.radius));
  const { a: scale, e: left, f: top } = context.getTransform();
  for (const actor of inSight) {
    const { id, pose, status } = actor;
    const look = session.overview.lookOf(status.type);
    if (look.collectable) glow(context, pose, status.radius * (3 + 0.5 * Math.sin(4 * timeS + id)), look.rgb, 0.8);
    if (status.team) {
      circle(context, pose, 1.3 * status.radius + 2);
      stroke(context, css(teamColour(status.team)), 2);
    }
    const flashing = scene.tick - actor.hurtTick < FLASH_S * scene.tickRate;
    const heading = look.moves ? headingOf(actor) : 0;
    const [cos, sin, half] = [scale * Math.cos(heading), scale * Math.sin(heading), REACH * status.radius];
    context.setTransform(cos, sin, -sin, cos, left + scale * pose.x, top + scale * pose.y);
    context.drawImage(spriteOf(look, flashing, scale * status.radius), -half, -half, 2 * half, 2 * half);
    context.setTransform(scale, 0, 0, scale, left, top);
  }
  for (const { pose, status } of inSight) {
    const look = session.overview.lookOf(status.type);
    const place = { x: pose.x, y: pose.y - 1.3 * status.radius - 5 };
    if (look.healthBar && status.wound > 0)
      drawHealthBar(context, place, 2 * status.radius, 1 - status.wound, 0xf1f5f9);
  }
}

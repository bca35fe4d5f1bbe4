// Colours, and the few strokes that everything is drawn with.

import { TURN, clamp } from '../lib/maths.js';

/**
 * What every layer draws from. The context is in world units.
 * @typedef {object} Frame
 * @property {CanvasRenderingContext2D} context
 * @property {import('../model/camera.js').Camera} camera
 * @property {import('../model/session.js').Session} session
 * @property {import('../lib/mirror.js').Scene} scene
 * @property {number} timeS The game's time, for whatever pulses.
 */

export const Colour = Object.freeze({
  OWN_SHIP: 0x5eead4,
  ORB: 0x4ade80,
  TUTORIAL: 0xfbbf24,
  ROID: 0x7fa8d9,
  LAST_ROID: 0xff7a1a,
  TALENT: 0xe879f9,
  WALL: 0xf87171,
  ENEMY_SHOT: 0xff4d6d,
  SHIELD: 0x7dd3fc,
  FLAME: 0xff9a3c,
});

/** How long what was hit shows white. */
export const FLASH_S = 0.1;

const OTHER_SHIPS = [0xfb923c, 0x60a5fa, 0xf472b6, 0xfacc15, 0xa78bfa, 0xfb7185, 0xa3e635, 0x38bdf8];
/** In the order of their names in words.js. */
const TEAMS = [0x4f9dff, 0xff5c6c, 0xfacc15, 0x84e04a, 0xa78bfa, 0xfb923c, 0xf472b6, 0x22d3ee];
const NO_TEAM = 0xcbd5e1;
const GLOW_PX = 64;
const GLOWS_MAX = 256;

/** @param {number} team */
export const teamColour = (team) => (team ? TEAMS[(team - 1) % TEAMS.length] : NO_TEAM);

/** @param {import('../model/session.js').Session} session @param {number} id */
export function shipColour({ overview, welcome }, id, team = overview.teamOf(id)) {
  if (team) return teamColour(team);
  return id === welcome.ship ? Colour.OWN_SHIP : OTHER_SHIPS[id % OTHER_SHIPS.length];
}

/** @param {number} rgb */
export const css = (rgb, alpha = 1) => `rgba(${rgb >> 16},${(rgb >> 8) & 255},${rgb & 255},${alpha})`;

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export function contextOf(canvas, settings) {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  return context;
}

/** A square picture to draw from. @param {number} sidePx @param {(context: CanvasRenderingContext2D) => void} paint */
export function makeSprite(sidePx, paint) {
  const canvas = Object.assign(document.createElement('canvas'), { width: sidePx, height: sidePx });
  paint(contextOf(canvas));
  return canvas;
}

/** @type {Map<number, HTMLCanvasElement>} */
const glows = new Map();

/** Drawn once for each colour: a gradient or a shadow for every glow would cost far more. @param {number} rgb */
function glowSprite(rgb) {
  const known = glows.get(rgb);
  if (known) return known;
  const sprite = makeSprite(GLOW_PX, (context) => {
    const half = GLOW_PX / 2;
    const gradient = context.createRadialGradient(half, half, 0, half, half, half);
    for (let step = 0; step <= 8; step++) gradient.addColorStop(step / 8, css(rgb, (1 - step / 8) ** 2.2));
    context.fillStyle = gradient;
    context.fillRect(0, 0, GLOW_PX, GLOW_PX);
  });
  if (glows.size >= GLOWS_MAX) glows.clear();
  glows.set(rgb, sprite);
  return sprite;
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('../lib/maths.js').Point} place
 * @param {number} radius @param {number} rgb @param {number} alpha
 */
export function glow(context, { x, y }, radius, rgb, alpha) {
  context.globalCompositeOperation = 'lighter';
  context.globalAlpha = alpha;
  context.drawImage(glowSprite(rgb), x - radius, y - radius, 2 * radius, 2 * radius);
  context.globalAlpha = 1;
  context.globalCompositeOperation = 'source-over';
}

/** Begins a path. @param {CanvasRenderingContext2D} context @param {import('../lib/maths.js').Point} place @param {number} radius */
export function circle(context, { x, y }, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
}

/**
 * Adds a closed outline to the path.
 * @param {CanvasRenderingContext2D} context @param {import('../lib/maths.js').Point} origin
 * @param {number[]} verts x and y in turn.
 */
export function polygon(context, { x, y }, verts, scale = 1) {
  context.moveTo(x + verts[0] * scale, y + verts[1] * scale);
  for (let i = 2; i < verts.length; i += 2) context.lineTo(x + verts[i] * scale, y + verts[i + 1] * scale);
  context.closePath();
}

/** @param {CanvasRenderingContext2D} context @param {string | CanvasGradient} style */
export function fill(context, style) {
  context.fillStyle = style;
  context.fill();
}

/** @param {CanvasRenderingContext2D} context @param {string | CanvasGradient} style @param {number} width */
export function stroke(context, style, width) {
  context.strokeStyle = style;
  context.lineWidth = width;
  context.stroke();
}

/**
 * Centred text with a dark edge, which stays readable however far out the camera is.
 * @param {Frame} frame @param {string} text @param {import('../lib/maths.js').Point} place
 * @param {number} size @param {string} style
 */
export function label({ context, camera }, text, { x, y }, size, style) {
  // Scaled from one font size and not set in many, as each size has its own glyphs to make.
  const scale = (size / 16) * Math.max(1, 0.8 / camera.zoom);
  context.save();
  context.transform(scale, 0, 0, scale, x, y);
  context.strokeStyle = 'rgba(4,8,20,0.75)';
  context.lineWidth = 3.5;
  context.strokeText(text, 0, 0);
  context.fillStyle = style;
  context.fillText(text, 0, 0);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('../lib/maths.js').Point} place Its middle.
 * @param {number} width @param {number} health From 0 to 1. @param {number} rgb
 */
export function drawHealthBar(context, { x, y }, width, health, rgb) {
  const height = clamp(width / 16, 3, 7);
  context.fillStyle = 'rgba(4,8,20,0.8)';
  context.fillRect(x - width / 2 - 1, y - height / 2 - 1, width + 2, height + 2);
  context.fillStyle = '#475069';
  context.fillRect(x - width / 2, y - height / 2, width, height);
  context.fillStyle = css(health < 0.35 ? Colour.WALL : rgb);
  context.fillRect(x - width / 2, y - height / 2, width * clamp(health, 0, 1), height);
}

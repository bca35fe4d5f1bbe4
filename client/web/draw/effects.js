// Particles, shock waves, shards, captions and the "+XP" popup.

import { XP_POPUP_S } from '../model/effects.js';
import { GLOW_REACH } from '../model/particles.js';
import { circle, css, fill, glow, label, polygon, stroke } from './brush.js';

/**
 * @typedef {import('./brush.js').Frame} Frame
 * @typedef {import('../model/effects.js').PlacedFlourish} PlacedFlourish
 */

const SHARD = [0, -11, 4, 0, 0, 7, -4, 0];

/** Each is given how much of its life has passed. @type {Record<PlacedFlourish['shape'], (frame: Frame, flourish: PlacedFlourish, age: number) => void>} */
const SHAPES = {
  wave({ context, camera }, wave, age) {
    if (!camera.sees(wave, wave.size)) return;
    const fade = (1 - age) ** 2;
    glow(context, wave, Math.min(200, 1.2 * wave.size), wave.rgb, fade * fade);
    circle(context, wave, wave.size * (1 - fade * (1 - age)));
    stroke(context, css(wave.rgb, 0.9 * fade), 1 + 0.025 * wave.size * fade);
  },

  shard({ context }, { x, y, size, rgb }, age) {
    const heightAt = (/** @type {number} */ share) => y - size * Math.max(0, share) ** 3;
    const place = { x, y: heightAt(age) };
    const alpha = Math.min(1, 8 * (1 - age));
    context.beginPath();
    polygon(context, { x, y: 0 }, [-2.5, place.y, 2.5, place.y, 0, heightAt(age - 0.14)]);
    fill(context, css(rgb, 0.45 * alpha));
    glow(context, place, 26, rgb, 0.9 * alpha);
    context.beginPath();
    polygon(context, place, SHARD);
    fill(context, css(0xf3ecff, alpha));
  },

  caption(frame, { x, y, size, rgb, text = '' }, age) {
    frame.context.globalAlpha = Math.min(1, 3 * (1 - age));
    label(frame, text, { x, y: y - size * age }, 19, css(rgb));
    frame.context.globalAlpha = 1;
  },
};

/** @param {Frame} frame */
function drawParticles({ context, camera, scene, session }) {
  for (const spark of session.effects.particles.sample(camera, scene.tick, scene.tickRate)) {
    glow(context, spark, GLOW_REACH * spark.radius, spark.rgb, spark.alpha);
    circle(context, spark, spark.radius);
    fill(context, css(spark.rgb, spark.alpha));
  }
}

/** @param {Frame} frame */
function drawXpPopup(frame) {
  const { context, scene, session } = frame;
  const { ship, xp, tick } = session.effects.xpPopup;
  const age = (scene.tick - tick) / scene.tickRate / XP_POPUP_S;
  if (age >= 1 || scene.followed?.id !== ship) return;
  const { pose, status } = scene.followed;
  const bump = Math.max(0, 1 - 8 * age);
  context.globalAlpha = Math.min(1, 3 * (1 - age));
  label(frame, `+${xp} XP`, { x: pose.x, y: pose.y - status.radius - 24 - 12 * age }, 16 + 4 * bump, '#86efac');
  context.globalAlpha = 1;
}

/** @param {Frame} frame */
export function drawEffects(frame) {
  const { scene, session } = frame;
  drawParticles(frame);
  for (const flourish of session.effects.flourishes) {
    const age = (scene.tick - flourish.tick) / scene.tickRate / flourish.lifeS;
    SHAPES[flourish.shape](frame, flourish, Math.max(0, age));
  }
  drawXpPopup(frame);
}

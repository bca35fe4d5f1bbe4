// What events leave on the screen for a moment: particles, shock waves, shards, captions and a shake.

import { noise } from '../lib/maths.js';
import { poseAt } from '../lib/motion.js';
import { ParticlePool } from './particles.js';

const PARTICLES_MAX = 4096;
const FLOURISHES_MAX = 512;
const SHAKE_S = 0.35;
/** Pickups closer together than this add up in one popup. */
export const XP_POPUP_S = 1.2;

/**
 * @typedef {import('../lib/mirror.js').GameEvent} GameEvent
 * @typedef {import('../lib/mirror.js').Scene} Scene
 *
 * @typedef {object} Flourish
 * @property {'wave' | 'shard' | 'caption'} shape
 * @property {number} rgb
 * @property {number} size A wave's last radius, or how far a shard or caption rises.
 * @property {number} lifeS
 * @property {string} [text]
 *
 * @typedef {Flourish & {x: number, y: number, tick: number}} PlacedFlourish
 */

/** @type {Record<string, Flourish | undefined>} */
const WAVES = {
  death: { shape: 'wave', rgb: 0xff9a5c, size: 150, lifeS: 0.7 },
  respawn: { shape: 'wave', rgb: 0x7dd3fc, size: 70, lifeS: 0.5 },
  level_up: { shape: 'wave', rgb: 0x86efac, size: 90, lifeS: 0.7 },
  talent: { shape: 'wave', rgb: 0xe879f9, size: 80, lifeS: 0.7 },
  hit: { shape: 'wave', rgb: 0xffd9a0, size: 13, lifeS: 0.16 },
  bounce: { shape: 'wave', rgb: 0x93b4e8, size: 20, lifeS: 0.25 },
  asteroid_broken: { shape: 'wave', rgb: 0xe7d3b5, size: 110, lifeS: 0.6 },
  actor_died: { shape: 'wave', rgb: 0xffb59a, size: 30, lifeS: 0.3 },
  compress: { shape: 'wave', rgb: 0xb794ff, size: 900, lifeS: 1.1 },
};

export class Effects {
  particles = new ParticlePool(PARTICLES_MAX);
  /** @type {PlacedFlourish[]} */
  flourishes = [];
  /** The followed ship's running total. */
  xpPopup = { ship: 0, xp: 0, tick: -Infinity };
  #jolt = { strength: 0, tick: -Infinity };

  clear() {
    this.particles.clear();
    this.flourishes = [];
    this.xpPopup.tick = this.#jolt.tick = -Infinity;
  }

  /** @param {GameEvent} event @param {Scene} scene @param {number} ringY The middle of the ring's band. */
  add(event, scene, ringY) {
    const wave = WAVES[event.event];
    if (wave) this.#place(wave, { x: event.x, y: event.y }, event.tick);
    if (event.event === 'blast')
      this.#place(
        { shape: 'wave', rgb: 0xfbbf24, size: event.radius, lifeS: 0.45 },
        { x: event.x, y: event.y },
        event.tick,
      );
    if (event.event === 'compress') this.#raiseShards(event, scene.tickRate, ringY);
    if (event.ship && event.ship === scene.state.follow) this.#addOwn(event, scene.tickRate);
  }

  /** @param {Scene} scene */
  expire({ tick, tickRate }) {
    this.flourishes = this.flourishes.filter((flourish) => tick < flourish.tick + flourish.lifeS * tickRate);
  }

  /** How far to move the camera. @param {Scene} scene */
  shakeAt({ tick, tickRate }) {
    const ageS = (tick - this.#jolt.tick) / tickRate;
    if (ageS >= SHAKE_S) return { x: 0, y: 0 };
    const reach = this.#jolt.strength * (1 - ageS / SHAKE_S);
    return { x: reach * Math.sin(ageS * 90), y: reach * Math.sin(ageS * 71) };
  }

  /** @param {GameEvent} event @param {number} tickRate */
  #addOwn(event, tickRate) {
    const { ship, tick, x, y } = event;
    if (event.event === 'pickup') {
      const running = this.xpPopup.ship === ship && tick - this.xpPopup.tick < XP_POPUP_S * tickRate;
      this.xpPopup = { ship, tick, xp: event.xp + (running ? this.xpPopup.xp : 0) };
    } else if (event.event === 'level_up') {
      const text = `LEVEL ${event.level}`;
      this.#place({ shape: 'caption', rgb: 0xbbf7d0, size: 40, lifeS: 1.6, text }, { x, y: y - 60 }, tick);
    } else if (event.event === 'talent') {
      this.#place({ shape: 'caption', rgb: 0xe879f9, size: 40, lifeS: 1.6, text: '+1 TALENT' }, { x, y }, tick);
    } else if (event.event === 'death') {
      this.#shake(10, tick);
    }
  }

  /** One from each orb that a compression took. @param {GameEvent} event @param {number} tickRate @param {number} ringY */
  #raiseShards({ departed, tick }, tickRate, ringY) {
    this.#shake(5, tick);
    for (const { id, kind, motions, pose } of departed) {
      if (kind.name !== 'orb') continue;
      poseAt(pose, motions[motions.length - 1][1], tick, tickRate);
      this.#place({ shape: 'shard', rgb: 0xc4a5ff, size: pose.y - ringY, lifeS: 0.9 + 0.6 * noise(id, 0) }, pose, tick);
    }
  }

  /** @param {number} strength @param {number} tick */
  #shake(strength, tick) {
    this.#jolt = { strength, tick };
  }

  /** @param {Flourish} flourish @param {import('../lib/maths.js').Point} place @param {number} tick */
  #place(flourish, { x, y }, tick) {
    if (this.flourishes.length < FLOURISHES_MAX) this.flourishes.push({ ...flourish, x, y, tick });
  }
}

// Which tick to draw: as near the newest snapshot as the network's jitter allows, and moving at an even pace.
// As client/core/predict/playhead.c.

import { clamp } from './maths.js';
import { Window } from './window.js';

const MEMORY_S = 3;
/** The share of snapshots to wait for. The rest are outliers, not worth a longer delay. */
const COVERAGE = 0.97;
const SAFETY_S = 0.008;
/** A longer gap is a stall and not jitter: once it is over, the picture should not go on lagging by that much. */
const JITTER_MAX_S = 0.3;
/** An error is worked off over about this long, by running a little fast or slow. */
const SETTLE_S = 0.5;
const PACE_CHANGE_MAX = 0.1;
/** Further behind than this, as in a tab that was hidden, catching up would take too long. */
const JUMP_S = 0.4;
/** How far things fly on, in the game's time, when snapshots stop coming. */
const OVERRUN_S = 0.1;

export class Playhead {
  tick = 0;
  newestTick = -1;

  /** For each recent snapshot, the earliest that tick 0 could have been drawn without running dry. */
  #epochs = new Window();
  #epochS = 0;
  #lastS = NaN;
  #tickRate;
  #speed = 1;

  /** @param {number} tickRate */
  constructor(tickRate) {
    this.#tickRate = tickRate;
  }

  /** @param {number} speed Times real time; 0 while paused. */
  setSpeed(speed) {
    if (speed !== this.#speed) this.#epochs.clear();
    this.#speed = speed;
  }

  /** Time has jumped: start again from the next snapshot. */
  reset() {
    this.newestTick = -1;
    this.#epochs.clear();
  }

  /** @param {number} tick @param {number} nowS */
  noteSnapshot(tick, nowS) {
    if (this.newestTick < 0) [this.tick, this.#lastS] = [tick, nowS];
    else if (tick > this.newestTick && this.#speed > 0) this.#noteArrival(nowS);
    this.newestTick = tick;
  }

  /** Returns the tick for a picture at this time. @param {number} nowS */
  advance(nowS) {
    const elapsedS = Math.max(0, nowS - this.#lastS || 0);
    this.#lastS = nowS;
    if (this.#speed === 0) this.tick = Math.max(0, this.newestTick);
    if (this.#epochs.samples.length === 0) return this.tick;

    const ticksPerS = this.#tickRate * this.#speed;
    const behindS = nowS - this.#epochS - (this.tick / ticksPerS + elapsedS);
    const hurry = clamp(behindS / Math.max(SETTLE_S, elapsedS), -PACE_CHANGE_MAX, PACE_CHANGE_MAX);
    const stepS = Math.abs(behindS) > JUMP_S ? elapsedS + behindS : elapsedS * (1 + hurry);
    const furthest = this.newestTick + OVERRUN_S * this.#tickRate;
    this.tick = Math.max(this.tick, Math.min(this.tick + stepS * ticksPerS, furthest));
    return this.tick;
  }

  /** How far the picture is behind the newest snapshot, in real time. */
  get delayS() {
    return (this.newestTick - this.tick) / (this.#tickRate * (this.#speed || 1));
  }

  /** Until this snapshot came, the picture could not pass the one before it. @param {number} nowS */
  #noteArrival(nowS) {
    const epochS = nowS - this.newestTick / (this.#tickRate * this.#speed);
    this.#epochs.add(nowS, epochS, MEMORY_S);
    this.#epochS = Math.min(this.#epochs.percentile(COVERAGE), epochS + JITTER_MAX_S) + SAFETY_S;
  }
}

// The predicted tick: the one whose step an input sent now will just be in time for. As client/core/predict/input_clock.c.

import { clamp } from './maths.js';
import { Window } from './window.js';

const MEMORY_S = 4;
const COVERAGE = 0.98;
const MARGIN_TICKS = 0.5;
/** A few samples have yet to show the worst, so this many ticks, divided by their number, are added. */
const DOUBT_TICKS = 32;
const DOUBT_TICKS_MAX = 2;
const RISE_MAX_S = 0.015;
const SETTLE_S = 0.25;
const PACE_CHANGE_MAX = 0.05;
const JUMP_S = 0.5;

export class InputClock {
  running = false;
  tick = 0;
  clockS = 0;
  /** For each recent input, the tick at which it arrived less the time in ticks at which it left. */
  #offsets = new Window();
  #tickRate;

  /** @param {number} tickRate */
  constructor(tickRate) {
    this.#tickRate = tickRate;
  }

  stop() {
    this.#offsets.clear();
    this.running = false;
  }

  /** An input came in time for the step from this tick, and for none before. @param {number} sentS @param {number} arrivalTick */
  note(sentS, arrivalTick) {
    this.#offsets.add(sentS, arrivalTick - sentS * this.#tickRate, MEMORY_S);
  }

  /** @param {number} nowS */
  advance(nowS) {
    const newest = this.#offsets.samples.at(-1);
    // After so long without an input, as in a hidden tab, the clocks may have drifted anywhere.
    if (!newest || newest.atS < nowS - MEMORY_S) {
      this.stop();
      return;
    }
    const elapsedS = Math.max(0, nowS - this.clockS);
    // If our time runs slow the offsets keep rising, and their percentile is always a little out of date.
    let margin = MARGIN_TICKS + clamp(this.#offsets.rise, 0, RISE_MAX_S * this.#tickRate);
    margin += Math.min(DOUBT_TICKS / this.#offsets.samples.length, DOUBT_TICKS_MAX);
    const wanted = nowS * this.#tickRate + this.#offsets.percentile(COVERAGE) + margin;
    const behindS = (wanted - this.tick) / this.#tickRate - elapsedS;
    const hurry = clamp(behindS / Math.max(SETTLE_S, elapsedS), -PACE_CHANGE_MAX, PACE_CHANGE_MAX);
    const jumps = !this.running || Math.abs(behindS) > JUMP_S;
    this.tick = jumps ? wanted : this.tick + elapsedS * (1 + hurry) * this.#tickRate;
    this.running = true;
    this.clockS = nowS;
  }
}

// A player's inputs, and the ship that they will make. As client/core/predict/predictor.c, which explains the method.

import { OWN, RULES, stepOwn } from './flight.js';
import { InputClock } from './input_clock.js';
import { clamp, mix, wrapAngle } from './maths.js';
import { Type } from './protocol.js';
import { length, readShape, sub } from './sweep.js';

const FADE_S = 0.035;
const TELEPORT = 32;
const STALL_S = 0.5;
const LOOKAHEAD_MAX_S = 1;
const REPEAT_S = 0.05;
const UNSTAMPED_INTERVAL_S = 1 / 70;
const STICK_JUMP = 32;
const INPUTS_MAX = 512;
const SHOTS_MAX = 64;
const TICKS_MAX = 1024;
const IDLE = [0, 0, 0, 0];

/**
 * @typedef {import('./flight.js').Own} Own
 * @typedef {{seq: number, items: number[], tick: number, sentS: number, timed: boolean, onClock: boolean}} SentInput
 * @typedef {{x: number, y: number, vx: number, vy: number, heading: number, thrust: number}} DrawnShip
 * @typedef {{tick: number, x: number, y: number, heading: number}} Shot It left that place in the step from `tick`.
 */

/** @template {string} K @param {readonly K[]} names @param {number[]} items */
const named = (names, items) =>
  /** @type {Record<K, number>} */ (Object.fromEntries(names.map((name, i) => [name, items[i]])));

/** @param {number[]} items */
const moves = (items) => items[0] !== 0 || items[1] !== 0;

export class Predictor {
  enabled = true;
  /** As of the last advance, like the tick to draw and what is left to fade of the corrections. */
  predicting = false;
  tick = 0;
  error = { x: 0, y: 0, heading: 0 };
  /** The ship at the newest snapshot, exactly as the server has it. @type {Own | null} */
  own = null;
  /** The player's input, as on the wire. */
  wanted = IDLE;
  /** By how many ticks the last input was early. */
  lead = 0;
  inputsTimed = 0;
  inputsLate = 0;
  /** How far the last snapshot moved the predicted ship. */
  correction = 0;

  #paused = false;
  #ownTick = 0;
  #held = IDLE;
  #rules = named(RULES, []);
  /** @type {import('./sweep.js').Shape[]} */
  #shapes = [];
  /** @type {SentInput} */
  #last = { seq: 0, items: IDLE, tick: 0, sentS: -Infinity, timed: false, onClock: false };
  /** @type {SentInput[]} */
  #unapplied = [];
  #lookahead = 0;
  #clock;
  #tickRate;
  #send;

  /** @param {number} tickRate @param {(message: unknown[]) => void} send */
  constructor(tickRate, send) {
    this.#tickRate = tickRate;
    this.#clock = new InputClock(tickRate);
    this.#send = send;
  }

  /** For a reset. */
  restart() {
    this.#stopClock();
    this.own = null;
    this.#shapes = [];
    this.#unapplied = [];
    this.#held = IDLE;
    this.#last = { ...this.#last, items: IDLE, tick: 0, sentS: -Infinity };
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    if (paused !== this.#paused) this.#stopClock();
    this.#paused = paused;
  }

  /** @param {number} tick @param {number} seq @param {Record<string, any>} state A snapshot's. */
  hear(tick, seq, state) {
    // With no frame since the snapshots passed the drawn tick, there is nothing on screen to correct.
    const before = this.own && this.predicting && this.tick >= tick ? this.#replay(this.own).ship : null;
    if (state.lead !== undefined) this.#timeInputs(state.lead, state.heard);

    const applied = this.#countThrough(seq);
    for (let step = this.#ownTick; this.own && step < Math.min(tick, this.#ownTick + TICKS_MAX); step++)
      stepOwn(this.own, this.#inputAt(applied, step), this.#rules, this.#shapes);
    this.#dropInputs(applied);
    this.#ownTick = tick;
    this.#lookahead = clamp(this.#clock.tick - tick, 0, LOOKAHEAD_MAX_S * this.#tickRate);

    const expected = this.own;
    if (state.flight) this.#rules = named(RULES, state.flight);
    if (state.shapes) this.#shapes = state.shapes.map((/** @type {any} */ item) => this.#shapeOf(item));
    if (state.own) this.own = named(OWN, state.own);
    if (before && expected && this.own) this.#noteCorrection(before, expected, this.own);
  }

  /** Moves the clock on, and sends the wanted input if it is due. @param {number} nowS */
  advance(nowS) {
    const stamping = this.enabled && this.own !== null && !this.#paused;
    if (!stamping) this.#stopClock();
    const kept = this.predicting ? Math.exp(-Math.max(0, nowS - this.#clock.clockS) / FADE_S) : 0;
    this.#clock.advance(nowS);
    this.predicting = this.#clock.running;
    this.error = { x: this.error.x * kept, y: this.error.y * kept, heading: this.error.heading * kept };
    this.tick = clamp(this.#clock.tick, this.#ownTick, this.#ownTick + this.#lookahead + STALL_S * this.#tickRate);
    this.#sendIfDue(stamping, nowS);
  }

  /** The ship to draw, and its shots that no snapshot holds yet; null unless predicting. */
  draw() {
    if (!this.predicting || !this.own) return null;
    const { ship, shots } = this.#replay(this.own);
    const { x, y, heading } = this.error;
    const drawn = { ...ship, x: ship.x + x, y: ship.y + y, heading: wrapAngle(ship.heading + heading) };
    return { tick: this.tick, newestTick: this.#ownTick, own: this.own, ship: drawn, shots };
  }

  #stopClock() {
    this.#clock.stop();
    this.predicting = false;
    for (const sent of this.#unapplied) sent.timed = false;
  }

  /** Of the first `count` inputs, the newest that is due by a tick. @param {number} count @param {number} tick */
  #inputAt(count, tick) {
    while (count > 0 && this.#unapplied[count - 1].tick > tick) count--;
    return count > 0 ? this.#unapplied[count - 1].items : this.#held;
  }

  /** @param {Own} own @returns {{ship: DrawnShip, shots: Shot[]}} */
  #replay(own) {
    const to = { ...own };
    const last = clamp(Math.floor(this.tick), this.#ownTick, this.#ownTick + TICKS_MAX);
    const shots = [];
    let [from, input] = [own, this.#held];
    for (let tick = this.#ownTick; tick <= last; tick++) {
      from = { ...to };
      input = this.#inputAt(this.#unapplied.length, tick);
      if (stepOwn(to, input, this.#rules, this.#shapes) > 0 && shots.length < SHOTS_MAX)
        shots.push({ tick, x: to.x, y: to.y, heading: to.heading });
    }
    const share = clamp(this.tick - last, 0, 1);
    const heading = from.heading + wrapAngle(to.heading - from.heading) * share;
    const [x, y] = [mix(from.x, to.x, share), mix(from.y, to.y, share)];
    return { ship: { x, y, vx: to.vx, vy: to.vy, heading, thrust: to.alive && Number(moves(input)) }, shots };
  }

  /** @param {number} seq */
  #countThrough(seq) {
    return this.#unapplied.findIndex((sent) => sent.seq === seq) + 1;
  }

  /** @param {number} count */
  #dropInputs(count) {
    this.#held = this.#unapplied.splice(0, count).at(-1)?.items ?? this.#held;
  }

  /** Only the last input's lead is sent. Those before it arrived since the previous snapshot. @param {number} lead @param {number} heard */
  #timeInputs(lead, heard) {
    this.lead = lead;
    for (const sent of this.#unapplied.slice(0, this.#countThrough(heard))) {
      if (!sent.timed) continue;
      sent.timed = false;
      const arrival = sent.seq === heard ? sent.tick - lead : this.#ownTick;
      this.#clock.note(sent.sentS, arrival);
      this.inputsTimed += Number(sent.onClock);
      this.inputsLate += Number(sent.onClock && arrival > sent.tick);
    }
  }

  /** @param {number | any[]} item */
  #shapeOf(item) {
    const shape = Array.isArray(item) ? readShape(item) : this.#shapes.find(({ id }) => id === item);
    if (!shape) throw new Error(`a snapshot names shape ${item}, which was not sent`);
    return shape;
  }

  /** @param {DrawnShip} before @param {Own} expected @param {Own} real */
  #noteCorrection(before, expected, real) {
    if (expected.alive !== real.alive || length(sub(real, expected)) > TELEPORT) {
      this.error = { x: 0, y: 0, heading: 0 };
      return;
    }
    const after = this.#replay(real).ship;
    const moved = sub(before, after);
    const heading = wrapAngle(this.error.heading + before.heading - after.heading);
    this.error = { x: this.error.x + moved.x, y: this.error.y + moved.y, heading };
    this.correction = length(moved);
  }

  /** A thumb or a mouse changes with every frame, and goes once a tick. A key goes at once. @param {boolean} stamping @param {number} nowS */
  #sendIfDue(stamping, nowS) {
    const [last, wanted] = [this.#last.items, this.wanted];
    const letsGo = (last[3] & ~wanted[3]) !== 0 || (moves(last) && !moves(wanted));
    const jump = Math.abs(last[0] - wanted[0]) + Math.abs(last[1] - wanted[1]);
    const key = letsGo || last[3] !== wanted[3] || jump > STICK_JUMP;
    const sinceS = nowS - this.#last.sentS;
    const due = wanted.some((item, i) => item !== last[i]) || (stamping && sinceS >= REPEAT_S);
    if (!this.predicting) {
      // Until the clock runs, a stamp that is sure to be late gets the input applied at once, and measured.
      if (key || (due && sinceS >= UNSTAMPED_INTERVAL_S)) this.#sendInput(stamping ? this.#ownTick : null, nowS);
      return;
    }
    const [tick, taken] = [Math.floor(this.#clock.tick), this.#last.tick];
    // After the clock has jumped back, the server brings forward what it holds.
    const freeTick = tick > taken || taken - tick > (STALL_S / 2) * this.#tickRate;
    if (freeTick && due) this.#sendInput(tick, nowS);
    // A release has a tick of its own, so that the server has no tap to stretch.
    if (!freeTick && key) this.#sendInput(taken + Number(letsGo), nowS);
  }

  /** @param {number | null} stamp @param {number} sentS */
  #sendInput(stamp, sentS) {
    const [seq, timed] = [(this.#last.seq % 0xffffffff) + 1, stamp !== null];
    this.#last = { seq, items: this.wanted, tick: stamp ?? 0, sentS, timed, onClock: timed && this.#clock.running };
    if (this.#unapplied.length === INPUTS_MAX) this.#dropInputs(1);
    this.#unapplied.push(this.#last);
    this.#send([Type.INPUT, seq, ...this.wanted, ...(timed ? [stamp] : [])]);
  }
}

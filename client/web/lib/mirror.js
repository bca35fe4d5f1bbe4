// The client's copy of its view: snapshots in, and out comes the scene at any tick that is still remembered.

import { decodeRecord } from './protocol.js';
import { wrap } from './maths.js';
import { MOTION_AT_REST, POSE_AT_REST, poseBetween } from './motion.js';

/** A hidden tab draws nothing, so nothing else would ever let go of the past. */
const SNAPSHOTS_MAX = 512;
const FIRST_STATE = { follow: 0, camera: [0, 0], ring: [0, 0, 0], pending: 0, labels: [], banners: [], question: null };

/**
 * @typedef {import('./protocol.js').Fields} Fields
 * @typedef {import('./motion.js').Motion} Motion
 * @typedef {{follow: number, camera: number[], ring: number[], pending: number, hud: Fields, labels: Label[],
 *   banners: string[], question: Question | null}} State
 * @typedef {{text: string, value: number, max: number}} Label A bar if it has a `max`.
 * @typedef {{id: number, key: string, text: string, choices: string[], endTick: number, waiting: number}} Question
 * @typedef {Fields & {event: string, tick: number, departed: Entity[]}} GameEvent
 *   Its tick is the first that shows its outcome, and `departed` is what left the view in the same snapshot.
 * @typedef {{tick: number, x: number, y: number, z: number, rgb: number, alpha: number, particles: number[]}} Burst
 *
 * @typedef {object} Entity
 * @property {number} handle
 * @property {number} id
 * @property {import('./protocol.js').Welcome['kinds'][number]} kind
 * @property {number} enteredTick
 * @property {number} goneTick
 * @property {number} hurtTick When it last lost hit points, as of the last sample.
 * @property {[since: number, Motion][]} motions
 * @property {[since: number, Fields][]} statuses
 * @property {import('./motion.js').Pose} pose As of the last sample, like the next two.
 * @property {Motion} motion
 * @property {Fields} status
 *
 * @typedef {object} Scene Good until the next sample.
 * @property {number} tick The playhead, which events and effects keep to.
 * @property {number} poseTick That of the entities: the same, or with prediction a later one.
 * @property {number} tickRate
 * @property {Record<string, Entity[]>} entities By the name of their kind.
 * @property {Entity | undefined} followed
 * @property {import('./maths.js').Point} centre
 * @property {number} ringShift From the ring's frame to the world's, before wrapping.
 * @property {State} state
 */

/** The index of what held at a tick, or 0 if nothing did yet. @param {[number, unknown][]} history @param {number} tick */
function indexAt(history, tick) {
  let index = history.length - 1;
  while (index > 0 && history[index][0] > tick) index--;
  return index;
}

/** @template T @param {[number, T][]} history @param {number} tick */
const valueAt = (history, tick) => history[indexAt(history, tick)][1];

/** @param {[number, unknown][]} history @param {number} tick */
function trim(history, tick) {
  if (history.length > 1) history.splice(0, indexAt(history, tick));
}

/** @template {{tick: number}} T @param {T[]} queue @param {number} tick */
function takeUntil(queue, tick) {
  const later = queue.findIndex((item) => item.tick > tick);
  return queue.splice(0, later < 0 ? queue.length : later);
}

/** A ship has `hp`, and an actor a `wound`. @param {Fields} before @param {Fields} after */
const wasHurt = (before, after) => after.hp < before.hp || after.wound > before.wound;

export class Mirror {
  /** @type {Map<number, Entity>} */
  #byHandle = new Map();
  /** Also those that have gone, until the picture has passed them. @type {Set<Entity>} */
  #entities = new Set();
  /** One for each snapshot. @type {[tick: number, State][]} */
  #states = [];
  /** @type {GameEvent[]} */
  #events = [];
  /** @type {Burst[]} */
  #bursts = [];
  #welcome;

  /** @param {import('./protocol.js').Welcome} welcome */
  constructor(welcome) {
    this.#welcome = welcome;
  }

  /** How many snapshots, entities and effects are remembered. */
  get size() {
    return this.#states.length + this.#entities.size + this.#events.length + this.#bursts.length;
  }

  /** @param {any[]} snapshot */
  apply([, tick, , gone, entered, moved, changed, events, bursts, state]) {
    const departed = gone.map((/** @type {number} */ handle) => this.#depart(tick, handle));
    for (const item of entered) this.#enter(tick, item);
    for (const item of moved) {
      const { motions, kind } = this.#find(item[0]);
      motions.push([tick, decodeMotion(kind.motion, item, 1, tick)]);
    }
    for (const item of changed) {
      const { statuses, kind } = this.#find(item[0]);
      statuses.push([tick, decodeRecord(kind.status, item, 1)]);
    }
    this.#queueEffects(tick, events, bursts, departed);
    this.#addState(tick, state);
    if (this.#states.length > SNAPSHOTS_MAX) {
      this.#states.splice(0, SNAPSHOTS_MAX / 2);
      this.#forgetBefore(this.#states[0][0]);
      this.takeEffects(this.#states[0][0]);
    }
  }

  /** The events and bursts that a picture of this tick has reached, each only once. @param {number} tick */
  takeEffects(tick) {
    return { events: takeUntil(this.#events, tick), bursts: takeUntil(this.#bursts, tick) };
  }

  /**
   * The view at a tick, whole or not; null before the first snapshot. Forgets what only earlier ticks would need.
   * @param {number} wantedTick @param {number} worldWidth
   * @param {number} [predictedTick] Where to take the entities from instead. @returns {Scene | null}
   */
  sample(wantedTick, worldWidth, predictedTick) {
    if (this.#states.length === 0) return null;
    trim(this.#states, wantedTick);
    this.#forgetBefore(this.#states[0][0]);
    const playheadTick = Math.max(wantedTick, this.#states[0][0]);
    const tick = predictedTick ?? playheadTick;
    const index = indexAt(this.#states, tick);
    const [fromTick, state] = this.#states[index];
    const tickRate = this.#welcome.tick_rate;
    const when = { tick, fromTick, toTick: this.#states[index + 1]?.[0] ?? fromTick, tickRate };
    const [ringTick, ringOffset, ringSpeed] = state.ring;
    const ringShift = ringOffset + (ringSpeed * (tick - ringTick)) / tickRate;

    /** @type {Record<string, Entity[]>} */
    const entities = Object.fromEntries(this.#welcome.kinds.map((kind) => [kind.name, []]));
    for (const entity of this.#entities) {
      if (entity.enteredTick > fromTick || entity.goneTick <= fromTick) continue;
      entity.motion = valueAt(entity.motions, fromTick);
      const [since, status] = entity.statuses[indexAt(entity.statuses, fromTick)];
      if (wasHurt(entity.status, status)) entity.hurtTick = since;
      entity.status = status;
      poseBetween(entity.pose, entity.motion, valueAt(entity.motions, when.toTick), when);
      if (entity.kind.name === 'roid') entity.pose.x = wrap(entity.pose.x + ringShift, worldWidth);
      entities[entity.kind.name].push(entity);
    }
    const followed = entities.ship.find((ship) => ship.id === state.follow);
    const { x, y } = followed?.pose ?? { x: state.camera[0], y: state.camera[1] };
    return { tick: playheadTick, poseTick: tick, tickRate, entities, followed, centre: { x, y }, ringShift, state };
  }

  /** @param {number} handle */
  #find(handle) {
    const entity = this.#byHandle.get(handle);
    if (!entity) throw new Error(`a snapshot names handle ${handle}, which is not in view`);
    return entity;
  }

  /** @param {number} tick @param {number} handle */
  #depart(tick, handle) {
    const entity = this.#find(handle);
    entity.goneTick = tick;
    this.#byHandle.delete(handle);
    return entity;
  }

  /** @param {number} tick @param {any[]} item */
  #enter(tick, [handle, kindIndex, id, motionItems, statusItems]) {
    const kind = this.#welcome.kinds[kindIndex];
    if (!kind) throw new Error(`a snapshot names kind ${kindIndex}, which the welcome did not`);
    const motion = decodeMotion(kind.motion, motionItems, 0, tick);
    const status = decodeRecord(kind.status, statusItems, 0);
    /** @type {Entity} */
    const entity = {
      handle,
      id,
      kind,
      enteredTick: tick,
      goneTick: Infinity,
      hurtTick: -Infinity,
      motions: [[tick, motion]],
      statuses: [[tick, status]],
      pose: { ...POSE_AT_REST },
      motion,
      status,
    };
    this.#byHandle.set(handle, entity);
    this.#entities.add(entity);
  }

  /** @param {number} tick @param {any[][]} events @param {any[][]} bursts @param {Entity[]} departed */
  #queueEffects(tick, events, bursts, departed) {
    for (const item of events) {
      const type = this.#welcome.events[item[1]];
      if (!type) continue;
      const fields = decodeRecord(type.fields, item, 2);
      this.#events.push({ ...fields, event: type.name, tick: tick - item[0] + 1, departed });
    }
    for (const [age, , x, y, z, rgb, alpha, , particles] of bursts)
      this.#bursts.push({ tick: tick - age + 1, x: x / 8, y: y / 8, z: z / 8, rgb, alpha: alpha / 255, particles });
  }

  /** @param {number} tick @param {Fields} changes */
  #addState(tick, changes) {
    const last = this.#states.at(-1)?.[1] ?? { ...FIRST_STATE, hud: decodeRecord(this.#welcome.hud, [], 0) };
    const state = { ...last, ...changes };
    if (changes.hud) state.hud = decodeRecord(this.#welcome.hud, changes.hud, 0);
    if (changes.labels) state.labels = changes.labels.map(decodeLabel);
    if (changes.question) state.question = decodeQuestion(changes.question);
    this.#states.push([tick, state]);
  }

  /** @param {number} tick */
  #forgetBefore(tick) {
    for (const entity of this.#entities) {
      if (entity.goneTick <= tick) this.#entities.delete(entity);
      trim(entity.motions, tick);
      trim(entity.statuses, tick);
    }
  }
}

/**
 * @param {import('./protocol.js').Layout} layout @param {any[]} items @param {number} ageIndex
 * @param {number} tick @returns {Motion}
 */
function decodeMotion(layout, items, ageIndex, tick) {
  return { ...MOTION_AT_REST, ...decodeRecord(layout, items, ageIndex + 1), tick: tick - (items[ageIndex] ?? 0) };
}

/** @param {any[]} items @returns {Label} */
const decodeLabel = ([, text, value, max]) => ({ text, value, max });

/** @param {any[]} items @returns {Question | null} */
function decodeQuestion([id, key, text, choices, endTick, waiting]) {
  return choices ? { id, key, text, choices, endTick, waiting } : null;
}

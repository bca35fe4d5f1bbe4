// Puts right what a straight line gets wrong in a scene at the predicted tick. As client/core/predict/forecast.c, which
// gives the rules.

import { clamp, wrapAngle } from './maths.js';
import { MOTION_AT_REST, POSE_AT_REST } from './motion.js';
import { add, cornersOf, cross, dot, length, scale, sub } from './sweep.js';

const FADE_S = 0.04;
const ACCELERATION_S = 0.06;
const BEND_SHARE = 0.6;
const JUMP_MAX = 128;
const EASE_S = 0.2;
const TURN_TICKS_MAX = 2;
const ARRIVALS = 128;
const TESTS_MAX = 100_000;
const ZERO = Object.freeze({ x: 0, y: 0 });

/**
 * @typedef {import('./maths.js').Point} Point
 * @typedef {import('./mirror.js').Entity} Entity
 * @typedef {import('./mirror.js').Scene} Scene
 * @typedef {NonNullable<ReturnType<import('./predictor.js').Predictor['draw']>>} Prediction
 * @typedef {{locked: boolean, place: Point, velocity: Point, offset: Point, recorded: Point, acceleration: Point}} Trail
 * @typedef {{welcome: import('./protocol.js').Welcome, tunables: Record<string, number>,
 *   overview: import('./overview.js').Overview}} Room
 */

/** @param {Entity} entity */
const velocityOf = ({ motion }) => ({ x: motion.vx, y: motion.vy });

/** @param {Entity} entity @param {Point} by */
const shift = ({ pose }, by) => Object.assign(pose, add(pose, by));

/** 0 for what the bullet would pass through. @param {Room} room @param {Entity} target @param {Entity} bullet */
function targetRadius({ tunables, overview }, { id, kind, status }, bullet) {
  const { ship: shooter, team = 0 } = bullet.status;
  if (kind.name === 'asteroid') return (status.hx + status.hy + status.hz) / 3;
  if (kind.name === 'terrain') return status.stops_bullets ? status.radius : 0;
  if (kind.name === 'ship') {
    const spared =
      (shooter && !tunables['ship.pvp']) || (team && team === status.team && !tunables['ship.friendly_fire']);
    return status.alive && !status.shielded && id !== shooter && !spared ? status.radius : 0;
  }
  if (kind.name !== 'actor') return status.radius;
  const friendly = team === status.team && (team !== 0 || shooter === 0);
  return friendly || overview.lookOf(status.type).collectable ? 0 : status.radius;
}

/** @param {Point[]} corners @param {Point} from @param {Point} path */
function crosses(corners, from, path) {
  return corners.some((corner, i) => {
    const [a, b] = [sub(corner, from), sub(corners[(i + 1) % corners.length], from)];
    const edge = sub(b, a);
    return cross(path, a) * cross(path, b) <= 0 && cross(a, edge) * cross(sub(a, path), edge) < 0;
  });
}

/** Follows the bullet back in the target's frame. @param {Entity} bullet @param {Entity} target @param {number} radius @param {Point} path */
function meets(bullet, target, radius, path) {
  const from = sub(bullet.pose, target.pose);
  const along = dot(path, path) > 0 ? clamp(-dot(from, path) / dot(path, path), 0, 1) : 0;
  const miss = add(from, scale(path, along));
  if (dot(miss, miss) + (bullet.pose.z - target.pose.z) ** 2 > (radius + bullet.status.radius) ** 2) return false;
  return !target.status.verts?.length || crosses(cornersOf(target.status.verts), from, path);
}

export class Forecast {
  /** @type {WeakMap<Entity, Trail>} */
  #trails = new WeakMap();
  /** The tick at which each recent snapshot was first drawn. @type {{snapshotTick: number, drawnTick: number}[]} */
  #arrivals = [];
  #newestTick = 0;
  #tick = 0;
  #elapsedS = 0;
  #aheadS = 0;
  #tests = 0;
  #room;

  /** @param {Room} room */
  constructor(room) {
    this.#room = room;
  }

  /** @param {Scene} scene Sampled at the predicted tick. @param {Prediction} prediction */
  apply(scene, prediction) {
    const { tick, newestTick } = prediction;
    for (let each = Math.max(this.#newestTick, newestTick - ARRIVALS) + 1; each <= newestTick; each++)
      this.#arrivals[each % ARRIVALS] = { snapshotTick: each, drawnTick: tick };
    this.#elapsedS = (tick - this.#tick) / scene.tickRate;
    [this.#newestTick, this.#tick, this.#tests] = [newestTick, tick, 0];

    const aheadS = (tick - newestTick) / scene.tickRate;
    this.#aheadS = aheadS;
    this.#steady(scene, prediction, aheadS);
    const { asteroid = [], roid = [], terrain = [], ship = [], actor = [], bullet = [] } = scene.entities;
    const targets = [...ship, ...asteroid, ...terrain, ...actor, ...roid];
    const flies = (/** @type {Entity} */ shot, /** @type {number} */ flownS) =>
      !this.#hasStruck(scene, targets, shot, flownS);
    const own = prediction.shots.flatMap((shot) => {
      const flownS = (tick - shot.tick) / scene.tickRate;
      const drawn = this.#bulletOf(scene, shot, flownS);
      return flownS < this.#room.tunables['ship.bullet_life_s'] && flies(drawn, flownS) ? [drawn] : [];
    });
    scene.entities.bullet = [...own, ...bullet.filter((shot) => flies(shot, aheadS - this.#easeOut(scene, shot)))];
    scene.centre = { x: prediction.ship.x, y: prediction.ship.y };
  }

  /** @param {Scene} scene @param {Prediction} prediction @param {number} aheadS */
  #steady({ entities, tickRate }, { ship, own }, aheadS) {
    const ownId = this.#room.welcome.ship;
    for (const entity of [...entities.ship, ...(entities.actor ?? [])]) {
      const { pose, motion } = entity;
      if (entity.kind.name === 'ship' && entity.id === ownId) {
        Object.assign(pose, { x: ship.x, y: ship.y, heading: ship.heading });
        entity.motion = { ...MOTION_AT_REST, ...ship, tick: this.#tick };
      } else {
        pose.heading = wrapAngle(pose.heading - motion.turn * Math.max(0, aheadS - TURN_TICKS_MAX / tickRate));
        this.#smooth(entity, velocityOf(entity), false);
      }
    }
    for (const orb of entities.orb ?? []) {
      const lockedTo = orb.status.ship;
      if (lockedTo) shift(orb, scale(velocityOf(orb), -aheadS));
      if (lockedTo === ownId) shift(orb, sub(ship, own));
      this.#smooth(orb, lockedTo ? ZERO : velocityOf(orb), lockedTo === ownId);
    }
  }

  /** Returns the acceleration. @param {Entity} ship @param {Trail} last */
  #bend(ship, { acceleration, recorded }) {
    if (this.#elapsedS > 0) {
      const latest = scale(sub(velocityOf(ship), recorded), 1 / this.#elapsedS);
      const kept = Math.exp(-this.#elapsedS / ACCELERATION_S);
      acceleration = add(scale(acceleration, kept), scale(latest, 1 - kept));
      const thrust = this.#room.tunables['ship.thrust'];
      if (length(acceleration) > thrust) acceleration = scale(acceleration, thrust / length(acceleration));
    }
    const gained = scale(acceleration, BEND_SHARE * this.#aheadS);
    shift(ship, scale(gained, this.#aheadS / 2));
    ship.motion = { ...ship.motion, vx: ship.motion.vx + gained.x, vy: ship.motion.vy + gained.y };
    return acceleration;
  }

  /** @param {Entity} entity @param {Point} velocity @param {boolean} locked */
  #smooth(entity, velocity, locked) {
    const [last, recorded] = [this.#trails.get(entity), velocity];
    /** @type {Point[]} */
    let [offset, acceleration] = [ZERO, ZERO];
    if (last && entity.kind.name === 'ship' && entity.status.alive) {
      acceleration = this.#bend(entity, last);
      velocity = velocityOf(entity);
    }
    const place = { x: entity.pose.x, y: entity.pose.y };
    if (last) {
      const jump = sub(add(last.place, scale(last.velocity, this.#elapsedS)), place);
      const kept = Math.exp(-Math.max(0, this.#elapsedS) / FADE_S);
      offset = scale(locked && last.locked ? last.offset : add(last.offset, jump), kept);
      if (length(offset) > JUMP_MAX) offset = ZERO;
    }
    this.#trails.set(entity, { locked, place, velocity, offset, recorded, acceleration });
    shift(entity, offset);
  }

  /** Returns by how many seconds it is drawn behind. @param {Scene} scene @param {Entity} bullet */
  #easeOut({ entities, tickRate }, bullet) {
    const seen = this.#arrivals[bullet.enteredTick % ARRIVALS];
    if (bullet.status.ship === this.#room.welcome.ship || seen?.snapshotTick !== bullet.enteredTick) return 0;
    const left = 1 - (this.#tick - seen.drawnTick) / tickRate / EASE_S;
    if (left <= 0) return 0;
    const behindS = (Math.min(left, 1) * (seen.drawnTick - bullet.enteredTick + 1)) / tickRate;
    const shooter = entities.ship.find(({ id }) => id === bullet.status.ship);
    shift(bullet, scale(sub(shooter ? velocityOf(shooter) : ZERO, velocityOf(bullet)), behindS));
    return behindS;
  }

  /** @param {Scene} scene @param {Entity[]} targets @param {Entity} bullet @param {number} flownS */
  #hasStruck(scene, targets, bullet, flownS) {
    if (flownS <= 0 || this.#tests >= TESTS_MAX) return false;
    this.#tests += targets.length;
    return targets.some((target) => {
      const radius = targetRadius(this.#room, target, bullet);
      if (radius === 0) return false;
      const velocity = target.kind.name === 'roid' ? { x: scene.state.ring[2], y: 0 } : velocityOf(target);
      return meets(bullet, target, radius, scale(sub(velocity, velocityOf(bullet)), flownS));
    });
  }

  /** @param {Scene} scene @param {import('./predictor.js').Shot} shot @param {number} flownS @returns {Entity} */
  #bulletOf({ followed }, { tick, x, y, heading }, flownS) {
    const { welcome, tunables } = this.#room;
    const [vx, vy] = [Math.cos(heading), Math.sin(heading)].map((share) => share * tunables['ship.bullet_speed']);
    const motion = { ...MOTION_AT_REST, x, y, vx, vy, tick };
    const status = { radius: 0, ship: welcome.ship, team: followed?.status.team ?? 0 };
    return {
      handle: 0,
      id: 0,
      kind: welcome.kinds.find(({ name }) => name === 'bullet') ?? welcome.kinds[0],
      enteredTick: tick + 1,
      goneTick: Infinity,
      hurtTick: -Infinity,
      motions: [[tick, motion]],
      statuses: [[tick, status]],
      pose: { ...POSE_AT_REST, x: x + vx * flownS, y: y + vy * flownS },
      motion,
      status,
    };
  }
}

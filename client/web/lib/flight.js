// One tick of a ship's flight and firing, with the same bits as the server's. This is sim/systems/ships/motion.c,
// sim/systems/terrain/mover.c and wire_own_step, operation for operation; the reasons are given there.

import { TURN, clamp, wrapAngle } from './maths.js';
import { NEVER, NO_CONTACT, add, dot, length, scale, sweepShape, unit } from './sweep.js';

/**
 * @typedef {import('./maths.js').Point} Point
 * @typedef {import('./sweep.js').Shape} Shape
 * @typedef {import('./sweep.js').Contact & {shape: Shape | null}} Obstacle With no shape, the edge of the world.
 * @typedef {Record<(typeof OWN)[number], number>} Own
 * @typedef {Record<(typeof RULES)[number], number>} Rules
 */

/** The items of a snapshot's `own`, and of its `flight`. */
export const OWN = /** @type {const} */ (['x', 'y', 'vx', 'vy', 'heading', 'speed', 'reload', 'fireRate', 'alive']);
// prettier-ignore
export const RULES = /** @type {const} */ ([
  'revision', 'dt', 'width', 'height', 'arenaX', 'arenaY', 'arenaHalf', 'radius', 'restitution', 'friction',
  'thrust', 'maxSpeed', 'turnRate', 'restSpeed', 'drag',
]);

const CONTACT_GAP = 1 / 1024;
const SQUEEZE = 1 / 128;
const HITS_PER_TICK_MAX = 8;
const FACING_COSINE = -0.99;
const SHOTS_PER_TICK_MAX = 1000;
const WALL = 2;

/** @param {Rules} rules @param {Shape[]} shapes @param {number} radius @param {Point} from @param {Point} move */
function firstObstacle(rules, shapes, radius, from, move) {
  const [to, reach] = [add(from, move), radius + CONTACT_GAP];
  /** @type {Obstacle} */
  let first = { ...NO_CONTACT, shape: null };
  for (const shape of shapes) {
    if (shape.min.x > Math.max(from.x, to.x) + reach || shape.max.x < Math.min(from.x, to.x) - reach) continue;
    if (shape.min.y > Math.max(from.y, to.y) + reach || shape.max.y < Math.min(from.y, to.y) - reach) continue;
    const touch = sweepShape(shape, from, move, radius);
    const winsTie = first.shape && touch.time === first.time && shape.id < first.shape.id;
    if (touch.time < first.time || winsTie) first = { ...touch, shape };
  }
  for (const [room, travel, x, y] of [
    [from.x - radius, -move.x, 1, 0],
    [rules.width - radius - from.x, move.x, -1, 0],
    [from.y - radius, -move.y, 0, 1],
    [rules.height - radius - from.y, move.y, 0, -1],
  ]) {
    const time = travel <= 0 || travel <= room ? NEVER : Math.max(room, 0) / travel;
    if (time < first.time) first = { time, normal: { x, y }, shape: null };
  }
  return first;
}

/** @param {Rules} rules @param {Shape[]} shapes @param {Point} place @param {Point} normal @param {number} reach */
const behind = (rules, shapes, place, normal, reach) =>
  firstObstacle(rules, shapes, rules.radius - SQUEEZE, place, scale(normal, reach));

/** @param {Rules} rules @param {Shape[]} shapes @param {Point} place @param {Point} normal */
function isPinched(rules, shapes, place, normal) {
  const other = behind(rules, shapes, place, normal, 3 * SQUEEZE);
  return other.time !== NEVER && other.time > 0 && dot(other.normal, normal) < FACING_COSINE;
}

/** @param {Rules} rules @param {Point} velocity @param {Obstacle} hit @param {boolean} wedged */
function bounced(rules, velocity, { shape, normal }, wedged) {
  const deadStop = !shape || shape.layer === WALL;
  const restitution = deadStop || wedged ? 0 : Math.max(shape.restitution, rules.restitution);
  const friction = deadStop ? 0 : (shape.friction + rules.friction) / 2;
  const tangent = { x: -normal.y, y: normal.x };
  const [approach, sliding] = [-dot(velocity, normal), dot(velocity, tangent)];
  const grip = friction * (1 + restitution) * approach;
  return add(scale(normal, restitution * approach), scale(tangent, sliding - clamp(sliding, -grip, grip)));
}

/** @param {number} value @param {number} size @param {number} middle Of the arena. @param {Rules} rules */
function keptInside(value, size, middle, { arenaHalf, radius }) {
  const [low, high] = arenaHalf > 0 ? [Math.max(0, middle - arenaHalf), Math.min(size, middle + arenaHalf)] : [0, size];
  return clamp(value, low + radius, high - radius);
}

/** @param {Rules} rules @param {Shape[]} shapes @param {Point} at @param {Point} speed */
function moved(rules, shapes, at, speed) {
  let [timeLeft, radius, squeezed, lastNormal] = [rules.dt, rules.radius, false, { x: 0, y: 0 }];
  const maySqueeze = rules.revision >= 2 && radius > 2 * SQUEEZE;
  for (let hits = 0; hits < HITS_PER_TICK_MAX && (speed.x !== 0 || speed.y !== 0);) {
    const move = scale(speed, timeLeft);
    const hit = firstObstacle(rules, shapes, radius, at, move);
    if (hit.time > 1) {
      at = add(at, move);
      break;
    }
    const [touching, normal] = [add(at, scale(move, hit.time)), hit.normal];
    if (maySqueeze && !squeezed && isPinched(rules, shapes, touching, normal)) {
      squeezed = true;
      radius -= SQUEEZE;
      continue;
    }
    at = touching;
    if (squeezed)
      at = add(at, scale(normal, SQUEEZE * Math.min(behind(rules, shapes, at, normal, 2 * SQUEEZE).time, 1)));
    else if (hit.shape) at = add(at, scale(normal, CONTACT_GAP));
    const rattling = maySqueeze && hits >= HITS_PER_TICK_MAX / 2 && dot(normal, lastNormal) < FACING_COSINE;
    speed = bounced(rules, speed, hit, squeezed || rattling || (hits > 0 && hit.time === 0));
    timeLeft *= 1 - hit.time;
    lastNormal = normal;
    hits++;
  }
  const x = keptInside(at.x, rules.width, rules.arenaX, rules);
  return { x, y: keptInside(at.y, rules.height, rules.arenaY, rules), vx: speed.x, vy: speed.y };
}

/** @param {Own} ship @param {Point} stick @param {Rules} rules */
function thrusted(ship, stick, rules) {
  let velocity = { x: ship.vx, y: ship.vy };
  if (stick.x === 0 && stick.y === 0) {
    velocity = scale(velocity, rules.drag);
    if (dot(velocity, velocity) < rules.restSpeed * rules.restSpeed) velocity = { x: 0, y: 0 };
  } else {
    const gain = rules.thrust * ship.speed * rules.dt;
    velocity = scale(add(velocity, scale(stick, gain / Math.max(length(stick), 127))), rules.drag);
  }
  const topSpeed = rules.maxSpeed * ship.speed;
  return dot(velocity, velocity) > topSpeed * topSpeed ? scale(unit(velocity), topSpeed) : velocity;
}

/** @param {number} heading @param {number} aimSteps @param {Rules} rules */
function turned(heading, aimSteps, rules) {
  const aim = wrapAngle(aimSteps * (TURN / 65536));
  const [needed, allowed] = [wrapAngle(aim - heading), rules.turnRate * rules.dt];
  return Math.abs(needed) <= allowed ? aim : wrapAngle(heading + (needed > 0 ? allowed : -allowed));
}

/**
 * Changes the ship, and returns how many shots left its new place along its new heading.
 * @param {Own} ship @param {number[]} input As on the wire. @param {Rules} rules @param {Shape[]} shapes
 */
export function stepOwn(ship, [x, y, aim, buttons], rules, shapes) {
  if (!ship.alive) return 0;
  Object.assign(ship, moved(rules, shapes, { x: ship.x, y: ship.y }, thrusted(ship, { x, y }, rules)));
  ship.heading = turned(ship.heading, aim, rules);
  const tickRate = Math.round(1 / rules.dt);
  if (ship.reload > 0) ship.reload -= Math.min(ship.fireRate, SHOTS_PER_TICK_MAX * tickRate);
  let shots = 0;
  if (buttons & 1 && ship.fireRate > 0)
    for (; ship.reload <= 0 && shots <= SHOTS_PER_TICK_MAX; shots++) ship.reload += tickRate;
  ship.reload = Math.max(ship.reload, 0);
  return shots;
}

// The snapshot workload as Colyseus state. scripts/benchmarks/scene.py is Orrery's side.
import { MapSchema, Schema, StateView, type, view } from '@colyseus/schema';

import { randomStream } from './common.mjs';

export const SHIPS = 256;
export const TICK_RATE = 60;
const OTHERS = 2000;
const IN_VIEW = 150;
const DRIFTING_SHARE = 0.3;
const SHIP_SPEED = 300;
const DRIFT_SPEED = 100;
const TURN_PER_TICK = 0.01;
const SIDE = 8192;
const REACH = (SIDE / 2) * Math.sqrt(IN_VIEW / (SHIPS + OTHERS));
const CELLS = 32;

// 16-bit half units: the smallest that Colyseus can send, and coarser than Orrery's eighths.
const FIELDS = { x: 'int16', y: 'int16', vx: 'int16', vy: 'int16', kind: 'uint8', hp: 'uint16', xp: 'uint16' };
const quantised = (value) => Math.round(2 * value);

class Entity extends Schema {}
for (const [name, encoding] of Object.entries(FIELDS)) type(encoding)(Entity.prototype, name);

class State extends Schema {}
type({ map: Entity })(State.prototype, 'entities');
view()(State.prototype, 'entities');

/** The same text for the same [id, entity] pairs, in any order. */
export function describe(pairs) {
  const rows = Array.from(pairs, ([id, entity]) => [id, ...Object.keys(FIELDS).map((name) => entity[name])].join());
  return rows.sort().join('\n');
}

const cellOf = (coordinate) => Math.floor((coordinate * CELLS) / SIDE);
const cellIndex = (column, row) => (row & (CELLS - 1)) * CELLS + (column & (CELLS - 1));

function withinReach(a, b) {
  const distance = Math.abs(a - b);
  return distance < REACH || SIDE - distance < REACH;
}

function aim(body) {
  body.vx = body.speed * Math.cos(body.course);
  body.vy = body.speed * Math.sin(body.course);
  body.entity.vx = quantised(body.vx);
  body.entity.vy = quantised(body.vy);
}

function advance(body) {
  body.x = (body.x + body.vx / TICK_RATE + SIDE) % SIDE;
  body.y = (body.y + body.vy / TICK_RATE + SIDE) % SIDE;
  body.entity.x = quantised(body.x);
  body.entity.y = quantised(body.y);
}

function createBody(id, random) {
  const speed = id < SHIPS ? SHIP_SPEED : random() < DRIFTING_SHARE ? DRIFT_SPEED : 0;
  const entity = Object.assign(new Entity(), { kind: id % 4, hp: 100, xp: 5 });
  const course = random() * 2 * Math.PI;
  const body = { id, entity, speed, course, x: random() * SIDE, y: random() * SIDE, vx: 0, vy: 0 };
  aim(body);
  advance(body);
  return body;
}

/** A square world that wraps. Colyseus has no spatial index, so the views come from a grid of ours. */
export class Scene {
  state = new State();
  watchers = [];
  #cells = Array.from({ length: CELLS * CELLS }, () => []);
  #tick = 1;
  #bodies;

  constructor() {
    const random = randomStream();
    this.#bodies = Array.from({ length: SHIPS + OTHERS }, (_, id) => createBody(id, random));
    this.state.entities = new MapSchema();
    for (const body of this.#bodies) this.state.entities.set(String(body.id), body.entity);
  }

  /** The view from the next ship that has none. */
  addView() {
    const ship = this.#bodies[this.watchers.length];
    const watcher = { ship, view: new StateView(), visible: [], seenAt: new Int32Array(this.#bodies.length) };
    this.watchers.push(watcher);
    return watcher.view;
  }

  step() {
    this.#tick++;
    for (const cell of this.#cells) cell.length = 0;
    for (const body of this.#bodies) {
      if (body.id < SHIPS) {
        body.course += TURN_PER_TICK;
        aim(body);
      }
      if (body.speed > 0) advance(body);
      this.#cells[cellIndex(cellOf(body.x), cellOf(body.y))].push(body);
    }
    for (const watcher of this.watchers) this.#updateView(watcher);
  }

  #bodiesAround({ x, y }) {
    const found = [];
    const [left, right, bottom] = [cellOf(x - REACH), cellOf(x + REACH), cellOf(y + REACH)];
    for (let row = cellOf(y - REACH); row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        for (const body of this.#cells[cellIndex(column, row)]) {
          if (withinReach(body.x, x) && withinReach(body.y, y)) found.push(body);
        }
      }
    }
    return found;
  }

  #updateView(watcher) {
    const { view, seenAt } = watcher;
    const visible = this.#bodiesAround(watcher.ship);
    for (const body of visible) {
      if (seenAt[body.id] !== this.#tick - 1) view.add(body.entity);
      seenAt[body.id] = this.#tick;
    }
    for (const body of watcher.visible) {
      if (seenAt[body.id] !== this.#tick) view.remove(body.entity);
    }
    watcher.visible = visible;
  }
}

// The config's JSON Schema under ajv, beside what `orrery config` itself says of the same files.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import Ajv from 'ajv';

import { ORRERY } from '../support/daemon.js';

const CONFIGS = new URL('../../../../configs/', import.meta.url);
const schema = JSON.parse(spawnSync(ORRERY, ['config', '--schema']).stdout);
const validate = new Ajv().compile(schema);

/** Returns whether both took it. */
function assertAgree(config) {
  const input = JSON.stringify(config);
  const { status, stderr } = spawnSync(ORRERY, ['config', '--config', '-'], { input });
  assert.equal(validate(config), status === 0, `${input}: ${status === 0 ? 'Orrery takes it' : stderr}`);
  return status === 0;
}

/** Every object with one of the listed values, or none, for each key. */
const combinations = (choices) =>
  Object.entries(choices).reduce(
    (objects, [key, values]) =>
      objects.flatMap((object) => [object, ...values.map((value) => ({ ...object, [key]: value }))]),
    [{}],
  );

const points = (count) => [[0, 0], [90, 0], { x: 0, y: 90 }].slice(0, count);
const withShape = (shape) => ({ terrain: { shapes: [shape] } });

test('ajv compiles it without a warning, by default and at its strictest', () => {
  const logger = { log: assert.fail, warn: assert.fail, error: assert.fail };
  for (const options of [{}, { strict: true }]) new Ajv({ ...options, logger }).compile(schema);
});

test('it takes every preset, and a config with every key', () => {
  const presets = readdirSync(CONFIGS).filter((name) => name.endsWith('.json') && !name.includes('schema'));
  const texts = presets.map((name) => readFileSync(new URL(name, CONFIGS), 'utf8'));
  assert.ok(texts.length > 0);
  for (const text of [...texts, spawnSync(ORRERY, ['config']).stdout])
    assert.ok(validate(JSON.parse(text)), JSON.stringify(validate.errors));
});

test('it takes just the terrain shapes that Orrery takes', () => {
  const shapes = [
    ...combinations({
      layer: ['floater', 'wall'],
      verts: [points(2), points(3)],
      outline: [points(2), points(3)],
      radius: [20],
      hx: [40],
      hy: [40],
    }),
    ...combinations({ layer: ['wall'], radius: [0, 20], friction: [0, 0.5], restitution: [0.5], verts: [[]], hx: [0] }),
    ...[[1], [1, 2, 3], { x: 1 }, { x: 1, y: 2, z: 3 }, '1,2'].map((point) => ({ verts: [...points(3), point] })),
  ];
  const taken = shapes.filter((shape) => assertAgree(withShape(shape)));
  assert.ok(taken.length > 0 && taken.length < shapes.length);
});

test('it agrees with Orrery on seeds, names, text and empty sections', () => {
  const seeds = [0, -1, 1.5, 1e20, '', '12x', '0xff', '18446744073709551615', '18446744073709551616', '9'.repeat(20)];
  for (const seed of [...seeds, '18446744073709551599', '09999999999999999999']) assertAgree({ world: { seed } });
  for (const name of ['', 'duel-2', 'two words', 'x'.repeat(33)]) {
    assertAgree({ rooms: { [name]: {} } });
    assertAgree({ server: { default_room: name } });
    assertAgree({ emitters: { [name]: { count: 1 } } });
  }
  for (const data of ['', 'd\u00e4ta', 'a\nb', 5, null]) assertAgree({ server: { data } });
  for (const config of [{ emitters: { flare: {} } }, { orbs: {} }, { orbs: [] }, { rooms: { a: { server: {} } } }])
    assertAgree(config);
});

test('it takes just the zones that Orrery takes', () => {
  const zones = combinations({ hx: [0, 40], hy: [0, 40], radius: [0, 20], team: [1, 256] });
  const taken = zones.filter((zone) => assertAgree({ terrain: { zones: [zone] } }));
  assert.ok(taken.length > 0 && taken.length < zones.length);
});

test('it agrees with Orrery at the ends of every range of an actor type', () => {
  const withActor = (grunt) => ({ actors: { grunt }, abilities: { zap: { shots: 1 } } });
  const { grunt } = JSON.parse(spawnSync(ORRERY, ['config', '--set', 'actors.grunt.hp=1']).stdout).actors;
  const { properties } = Object.values(schema.definitions).find((section) => section.properties?.keep_away);
  assert.deepEqual(Object.keys(properties), Object.keys(grunt));
  for (const [key, { minimum, maximum, enum: choices = [] }] of Object.entries(properties)) {
    // A schema cannot check that a name is among the config's own.
    const texts = { weapon: ['', 'zap', 5], sprite: ['', 5] }[key] ?? ['no such'];
    const ends = minimum === undefined ? texts : [minimum - 1, minimum, minimum + 0.5, maximum, maximum + 1];
    for (const value of [...ends, ...choices]) assertAgree(withActor({ [key]: value }));
  }
});

test('it has the fields of every section, sprites and sounds among them', () => {
  for (const [name, { properties }] of Object.entries(schema.definitions)) assert.notDeepEqual(properties, {}, name);
  assert.ok(validate({ sprites: { rat: { file: 'rat.png', fps: 6 } }, sounds: { pop: { file: 'stock:pop' } } }));
  assert.ok(validate({ game: { id: 'rats', title: 'Rats' } }));
});

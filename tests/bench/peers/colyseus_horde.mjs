// The bytes that Colyseus's encoder makes of the ticks that scripts/benchmarks/horde.py gives it. Prints one line of JSON.
import { readFileSync } from 'node:fs';

import { ArraySchema, Decoder, Encoder, Schema, type } from '@colyseus/schema';

import manifest from './package.json' with { type: 'json' };

/** A patch's type, and the header of a WebSocket message of this size. */
const FRAMING_BYTES = 1 + 4;

// The least that keeps a client within a unit: whole units in 16 bits, no velocity, and no view to filter by.
class Body extends Schema {}
for (const name of ['x', 'y']) type('int16')(Body.prototype, name);
class State extends Schema {}
type([Body])(State.prototype, 'bodies');

Encoder.BUFFER_SIZE = 1 << 20;
const ticks = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const state = Object.assign(new State(), { bodies: new ArraySchema(...ticks[0].map(() => new Body())) });
const encoder = new Encoder(state);
const decoder = new Decoder(new State());

const sizes = ticks.map((places) => {
  places.forEach(([x, y], i) => Object.assign(state.bodies[i], { x: Math.round(x), y: Math.round(y) }));
  const patch = encoder.encode();
  decoder.decode(patch);
  encoder.discardChanges();
  return FRAMING_BYTES + patch.length;
});

const held = decoder.state.bodies;
const result = {
  version: manifest.dependencies['@colyseus/core'],
  bytes: sizes.slice(1).reduce((sum, size) => sum + size) / (sizes.length - 1),
  decoded: ticks.at(-1).every(([x, y], i) => Math.hypot(held[i].x - x, held[i].y - y) <= 1),
};
process.stdout.write(`${JSON.stringify(result)}\n`);

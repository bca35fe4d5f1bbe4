// Holds a build of the core to the files in examples/conformance.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { decode } from '@msgpack/msgpack';

import { framesIn } from './messages.js';

export const FLIGHTS = ['thin', 'terrain', 'battle', 'abilities'];

export const example = (name) => readFileSync(new URL(`../../../../examples/${name}`, import.meta.url));
export const linesOf = (name) =>
  example(`${name}.jsonl`)
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const near = (actual, expected) => actual.every((value, i) => Math.abs(value - expected[i]) < 0.001);

function checkRows(shown, rows, at) {
  assert.ok(shown.length === rows.length && near(shown.flat(), rows.flat()), `at ${at}: ${JSON.stringify(shown)}`);
}

/** `sent` is the stream since the last frame, and `shown` has the frame in rows like the line's. */
export function checkFrame(line, sent, shown) {
  const inputs = [...framesIn(sent)].map((body) => decode(body)).filter(([type]) => type === 3);
  assert.deepEqual(
    inputs.map((input) => input.slice(1)),
    line.sent,
  );
  checkRows([shown.place], [[line.tick, ...line.centre]], line.at);
  assert.equal(shown.own !== null, 'own' in line);
  if (line.own)
    assert.ok(
      line.own.every((value, i) => value === shown.own[i]),
      `at ${line.at}: ${shown.own}`,
    );
  if (!line.view) return;
  checkRows(shown.uses, line.uses ?? [], line.at);
  if (line.buttons) checkRows(shown.buttons, line.buttons, line.at);
  assert.equal(shown.view.length, line.view.length, `entities at ${line.at}`);
  for (const row of line.view) {
    const matches = (one) => near(one.slice(0, 4), row) && near([Math.sin((one[4] - row[4]) / 2)], [0]);
    assert.ok(shown.view.some(matches), `at ${line.at}: ${row}`);
  }
}

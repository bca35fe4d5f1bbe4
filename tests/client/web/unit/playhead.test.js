import assert from 'node:assert/strict';
import { test } from 'node:test';

import { noise } from '../../../../client/web/lib/maths.js';
import { Playhead } from '../../../../client/web/lib/playhead.js';

/** Plays 20 simulated seconds, and returns the frames after the first 3: their pace, and how far they are behind. */
function play({ latencyS, refreshHz = 60, ticksPerSnapshot = 1, speed = 1, serverClock = 1 }) {
  const playhead = new Playhead(60);
  playhead.setSpeed(speed);
  const frames = [];
  const sentS = (tick) => tick / (60 * speed * serverClock);
  let [tick, arrivalS] = [0, latencyS(0)];
  for (let frame = 0; frame < 20 * refreshHz; frame++) {
    const nowS = frame / refreshHz;
    while (arrivalS <= nowS) {
      playhead.noteSnapshot(tick, arrivalS);
      tick += ticksPerSnapshot;
      arrivalS = Math.max(arrivalS, sentS(tick) + latencyS(tick));
    }
    const before = playhead.tick;
    const pace = ((playhead.advance(nowS) - before) * refreshHz) / (60 * speed);
    if (nowS > 3) frames.push({ nowS, pace, lagS: nowS - sentS(playhead.tick), bufferS: playhead.delayS });
  }
  return frames;
}

const jittery = (tick) => 0.1 + 0.05 * (2 * noise(7, tick) - 1);
const most = (frames, measure) => Math.max(...frames.map(measure));

for (const [name, options] of Object.entries({
  'at 30 Hz': { refreshHz: 30 },
  'at 60 Hz': {},
  'at 144 Hz': { refreshHz: 144 },
  'with 10 snapshots a second': { ticksPerSnapshot: 6 },
  'in slow motion': { speed: 1 / 8 },
  'at 16 times the speed': { speed: 16, ticksPerSnapshot: 16 },
  "when the server's clock runs fast": { serverClock: 1.005 },
})) {
  test(`with 100 ms of delay and 50 of jitter, the pace stays even ${name}`, () => {
    const frames = play({ latencyS: jittery, ...options });
    assert.ok(most(frames, ({ pace }) => Math.abs(pace - 1)) < 0.05);
    assert.ok(most(frames, ({ bufferS }) => -bufferS) < 0.005, 'the picture ran past the newest snapshot');
    assert.ok(most(frames, ({ lagS }) => lagS) < 0.3);
  });
}

test('on a clean line the picture is under two ticks behind', () => {
  assert.ok(most(play({ latencyS: () => 0 }), ({ lagS }) => lagS) < 2 / 60);
});

test('in a stall the picture stops, never goes back, and afterwards catches up', () => {
  const frames = play({ latencyS: (tick) => (tick === 300 ? 2 : 0) });
  const between = (fromS, toS) => frames.filter(({ nowS }) => nowS > fromS && nowS < toS);
  assert.ok(frames.every(({ pace }) => pace >= 0));
  assert.equal(
    most(between(5.2, 6.9), ({ pace }) => pace),
    0,
  );
  assert.ok(most(between(7.1, 20), ({ lagS }) => lagS) < 0.4);
  assert.ok(most(between(15, 20), ({ lagS }) => lagS) < 2 / 60);
});

test('paused, it shows exactly the newest tick; after a reset it goes back', () => {
  const playhead = new Playhead(60);
  for (let tick = 100; tick <= 110; tick++) playhead.noteSnapshot(tick, tick / 60);
  playhead.setSpeed(0);
  assert.equal(playhead.advance(50), 110);
  playhead.setSpeed(1);
  playhead.reset();
  playhead.noteSnapshot(20, 51);
  assert.equal(playhead.advance(51), 20);
});

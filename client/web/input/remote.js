// The keys that drive a served replay.

const SEEK_S = 5;

/** @param {import('./controls.js').Action} action @param {import('../lib/client.js').Client} client @param {number} tickRate */
export function driveReplay(action, client, tickRate) {
  const { paused, speed, tick, firstTick, lastTick } = client.askedPlayback;
  /** @type {Partial<Record<typeof action, Parameters<typeof client.play>[0]>>} */
  const requests = {
    pause: paused && tick >= lastTick ? { seek: firstTick, paused: false } : { paused: !paused },
    stepBack: { step: -1 },
    stepOn: { step: 1 },
    seekBack: { seek: tick - SEEK_S * tickRate },
    seekOn: { seek: tick + SEEK_S * tickRate },
    slower: { speed: speed / 2 },
    faster: { speed: speed * 2 },
    restart: { seek: firstTick },
  };
  client.play(requests[action] ?? {});
}

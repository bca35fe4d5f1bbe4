// Small server messages for unit tests, with every scale 1.

const layout = (names) => names.split(' ').map((name) => [name, 1]);

export const [SHIP, ORB, ROID] = [0, 1, 2];
export const [PICKUP, DEATH, COMPRESS] = [0, 1, 2];

export const welcome = {
  room: 'main',
  ship: 1,
  token: 'first',
  tick: 0,
  tick_rate: 60,
  kinds: [
    { name: 'ship', motion: layout('x y vx vy heading'), status: layout('alive name') },
    { name: 'orb', motion: layout('x y vx vy'), status: layout('amount') },
    { name: 'roid', motion: layout('x y'), status: layout('radius') },
  ],
  hud: layout('xp respawn_tick'),
  events: [
    { name: 'pickup', fields: layout('ship xp') },
    { name: 'death', fields: layout('ship cause killer x y') },
    { name: 'compress', fields: layout('ship amount roids x y') },
  ],
  tunables: { 'world.width': 1000 },
};

export function snapshot(tick, parts = {}) {
  const { gone = [], entered = [], moved = [], changed = [], events = [], bursts = [], state = {} } = parts;
  return [4, tick, 0, gone, entered, moved, changed, events, bursts, state];
}

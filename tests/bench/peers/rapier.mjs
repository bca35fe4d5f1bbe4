// Rapier on the scene of ../terrain.c. Prints one line of JSON. Usage: node rapier.mjs SHIPS
import RAPIER from '@dimforge/rapier2d-compat';

import { cpuMicroseconds, median, randomStream } from './common.mjs';

const COLUMNS = 50;
const ROWS = 40;
const PITCH = 300;
const CORNERS = 8;
const SECONDS = 10;
const TICK_RATE = 60;
const THRUST = 400;
// The first passes are not counted, because V8 is still optimising the WebAssembly.
const WARM_PASSES = 2;
const TIMED_PASSES = 5;
// Memberships in the high half and filters in the low: ships meet terrain, and not each other.
const TERRAIN_GROUPS = 0x0002_0001;
const SHIP_GROUPS = 0x0001_0002;

function addHull(world, random, index) {
  const across = 30 + 50 * random();
  const down = 30 + 50 * random();
  const corners = new Float32Array(2 * CORNERS);
  for (let corner = 0; corner < CORNERS; corner++) {
    const angle = ((corner + random() / 2) * Math.PI) / 4;
    corners.set([across * Math.cos(angle), down * Math.sin(angle)], 2 * corner);
  }
  const x = (index % COLUMNS) * PITCH + (random() - 0.5) * 100;
  const y = Math.floor(index / COLUMNS) * PITCH + (random() - 0.5) * 100;
  const hull = RAPIER.ColliderDesc.convexHull(corners)
    .setRestitution(0.09)
    .setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max)
    .setFriction(0.01)
    .setCollisionGroups(TERRAIN_GROUPS);
  world.createCollider(hull, world.createRigidBody(RAPIER.RigidBodyDesc.fixed().setTranslation(x, y)));
}

function addShip(world, random) {
  const x = Math.floor(4 + random() * 42) * PITCH + PITCH / 2;
  const y = Math.floor(4 + random() * 32) * PITCH + PITCH / 2;
  const description = RAPIER.RigidBodyDesc.dynamic()
    .setTranslation(x, y)
    .setLinearDamping(1)
    .lockRotations()
    .setCanSleep(false)
    .setCcdEnabled(true); // Orrery's ships never tunnel either.
  const ship = world.createRigidBody(description);
  world.createCollider(RAPIER.ColliderDesc.ball(14).setFriction(0).setCollisionGroups(SHIP_GROUPS), ship);
  return ship;
}

function steer(ship, angle) {
  const force = THRUST * ship.mass();
  ship.resetForces(true);
  ship.addForce({ x: force * Math.cos(angle), y: force * Math.sin(angle) }, true);
}

/** Times the steps alone: calls across the WebAssembly boundary are not the engine's work. */
function play(shipCount) {
  const random = randomStream();
  const world = new RAPIER.World({ x: 0, y: 0 });
  for (let index = 0; index < COLUMNS * ROWS; index++) addHull(world, random, index);
  const ships = Array.from({ length: shipCount }, () => addShip(world, random));
  world.step(); // Builds the broad phase, as Orrery's untimed first tick does.

  let cpu = 0;
  let speeds = 0;
  for (let second = 0; second < SECONDS; second++) {
    for (const ship of ships) steer(ship, random() * 2 * Math.PI);
    const start = cpuMicroseconds();
    for (let tick = 0; tick < TICK_RATE; tick++) world.step();
    cpu += cpuMicroseconds() - start;
    for (const { x, y } of ships.map((ship) => ship.linvel())) speeds += Math.hypot(x, y);
  }
  world.free();
  return { cpuPerStep: cpu / (SECONDS * TICK_RATE), meanSpeed: speeds / (SECONDS * shipCount) };
}

await RAPIER.init();
const passes = Array.from({ length: WARM_PASSES + TIMED_PASSES }, () => play(Number(process.argv[2])));
const timed = passes.slice(WARM_PASSES);
console.log(
  JSON.stringify({
    version: RAPIER.version(),
    cpu_us: median(timed.map((pass) => pass.cpuPerStep)),
    mean_speed: timed[0].meanSpeed,
  }),
);

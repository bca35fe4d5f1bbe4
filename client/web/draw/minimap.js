// The whole world in a corner: the ring's density, zones, the arena, every ship and the view.

import { wrap } from '../lib/maths.js';
import { Colour, circle, contextOf, css, fill, shipColour, stroke, teamColour } from './brush.js';
import { outlineZone } from './zones.js';

const SIDE_PX = 360;

/** @typedef {Omit<import('./brush.js').Frame, 'timeS'>} MapFrame */

/** @param {MapFrame} frame @param {number} pixel One pixel, in units. */
function drawRingDensity({ context, session, scene }, pixel) {
  const { ring_density, ring_top, ring_height } = session.overview.figures;
  const worldWidth = session.tunables['world.width'];
  const stretch = worldWidth / ring_density.length;
  ring_density.forEach((density, i) => {
    const left = wrap(i * stretch + scene.ringShift, worldWidth);
    context.fillStyle = css(Colour.ROID, density / 255);
    for (const x of [left, left - worldWidth]) context.fillRect(x, ring_top, stretch, Math.max(ring_height, 6 * pixel));
  });
}

/** @param {MapFrame} frame @param {number} pixel */
function drawBlips({ context, session, scene }, pixel) {
  const { ships, blips } = session.overview.figures;
  const inView = new Map(scene.entities.ship.map((ship) => [ship.id, ship.pose]));
  ships.forEach((id, i) => {
    const x = (blips[2 * i] / 255) * session.tunables['world.width'];
    const y = (blips[2 * i + 1] / 255) * session.tunables['world.height'];
    circle(context, inView.get(id) ?? { x, y }, (id === scene.state.follow ? 7 : 4.5) * pixel);
    fill(context, css(shipColour(session, id)));
  });
}

/** @param {HTMLCanvasElement} canvas @param {Omit<MapFrame, 'context'>} sources */
export function drawMinimap(canvas, sources) {
  const { session, camera } = sources;
  const world = [session.tunables['world.width'], session.tunables['world.height']];
  const pixel = Math.max(...world) / SIDE_PX;
  const [width, height] = world.map((side) => Math.ceil(side / pixel));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });

  const context = contextOf(canvas);
  context.setTransform(1 / pixel, 0, 0, 1 / pixel, 0, 0);
  context.clearRect(0, 0, width * pixel, height * pixel);
  drawRingDensity({ ...sources, context }, pixel);
  for (const zone of sources.scene.entities.zone ?? []) {
    outlineZone(context, zone);
    fill(context, css(teamColour(zone.status.team), 0.25));
    stroke(context, css(teamColour(zone.status.team), 0.8), 2 * pixel);
  }

  const [x, y, half] = session.overview.figures.arena;
  context.lineWidth = 2 * pixel;
  context.strokeStyle = css(Colour.WALL);
  if (half > 0) context.strokeRect(x - half, y - half, 2 * half, 2 * half);
  context.strokeStyle = 'rgba(226,236,255,0.35)';
  context.strokeRect(
    camera.x - camera.halfWidth,
    camera.y - camera.halfHeight,
    2 * camera.halfWidth,
    2 * camera.halfHeight,
  );
  drawBlips({ ...sources, context }, pixel);
}

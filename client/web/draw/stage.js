// The canvas that fills the window, and the order in which the world is drawn on it.

import { Camera } from '../model/camera.js';
import { drawActors } from './actors.js';
import { contextOf } from './brush.js';
import { drawCircles } from './circles.js';
import { drawEffects } from './effects.js';
import { drawHitboxes } from './hitboxes.js';
import { drawOrbs } from './orbs.js';
import { drawRing, markLastRoids } from './ring.js';
import { drawRocks } from './rocks.js';
import { drawBullets, drawDebris, drawShips } from './ships.js';
import { drawSky } from './sky.js';
import { drawTerrain, drawWorldEdge } from './terrain.js';
import { drawZones } from './zones.js';

const LAYERS = [
  drawZones,
  drawTerrain,
  drawRing,
  drawRocks,
  drawWorldEdge,
  drawOrbs,
  drawDebris,
  drawActors,
  drawCircles,
  drawBullets,
  drawShips,
  drawEffects,
  markLastRoids,
];
/** A phone's third pixel to the point costs more than it shows. */
const PIXEL_RATIO_MAX = 2;
const IDLE_DRIFT = 40;
const calm = matchMedia('(prefers-reduced-motion: reduce)');

export class Stage {
  camera = new Camera();
  #context;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.#context = contextOf(canvas, { alpha: false });
  }

  /** The place in the world under a point of the window. @param {import('../lib/maths.js').Point} point */
  toWorld(point) {
    const { x, y, halfWidth, halfHeight, zoom } = this.camera;
    return { x: x - halfWidth + point.x / zoom, y: y - halfHeight + point.y / zoom };
  }

  /** Only the sky, behind the form. @param {number} nowS */
  drawIdle(nowS) {
    this.#fitCanvas();
    drawSky(this.#context, { x: calm.matches ? 0 : nowS * IDLE_DRIFT, y: 0 });
  }

  /**
   * @param {import('../model/session.js').Session} session @param {import('../lib/mirror.js').Scene} scene
   * @param {{centre: import('../lib/maths.js').Point, hitboxes: boolean}} options
   */
  draw(session, scene, { centre, hitboxes }) {
    const { camera, canvas } = this;
    const context = this.#context;
    const pixelRatio = this.#fitCanvas();
    const shake = calm.matches ? { x: 0, y: 0 } : session.effects.shakeAt(scene);
    camera.fit(innerWidth, innerHeight, session.tunables['world.view_width'], session.tunables['world.view_height']);
    camera.x = centre.x + shake.x;
    camera.y = centre.y + shake.y;
    drawSky(context, camera);

    const scale = camera.zoom * pixelRatio;
    context.setTransform(scale, 0, 0, scale, canvas.width / 2 - camera.x * scale, canvas.height / 2 - camera.y * scale);
    const frame = { context, camera, session, scene, timeS: scene.tick / scene.tickRate };
    for (const drawLayer of LAYERS) drawLayer(frame);
    if (hitboxes) drawHitboxes(frame);
  }

  /** Returns the canvas's pixels to a CSS pixel. */
  #fitCanvas() {
    const pixelRatio = Math.min(devicePixelRatio, PIXEL_RATIO_MAX);
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(1, Math.round(side * pixelRatio)));
    if (this.canvas.width === width && this.canvas.height === height) return pixelRatio;
    // A new size also resets the context.
    Object.assign(this.canvas, { width, height });
    Object.assign(this.#context, {
      lineJoin: 'round',
      lineCap: 'round',
      font: '600 16px system-ui, sans-serif',
      textAlign: 'center',
      textBaseline: 'middle',
    });
    return pixelRatio;
  }
}

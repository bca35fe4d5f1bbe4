// The canvas that fills the window and the minimap's, with the core's picture on them, and its sound.

import { heap } from '../lib/core.js';
import { Picture } from '../lib/picture.js';
import { DrawDataLayout as Data, readCamera } from '../lib/structs.js';
import { Assets } from './assets.js';
import { Mixer } from './mixer.js';
import { Painter, contextOf } from './painter.js';

/** @typedef {import('../lib/structs.js').Point} Point */

/** A phone's third pixel to the point costs more than it shows. */
const PIXEL_RATIO_MAX = 2;
const MINIMAP_PX = 360;
const IDLE_DRIFT = 40;
const calm = matchMedia('(prefers-reduced-motion: reduce)');

/** All that holds a game's art. */
function newRenderer() {
  const picture = new Picture();
  const assets = new Assets(picture);
  return { picture, assets, painter: new Painter(assets), used: false };
}

export class Stage {
  /** The last picture's, with its zoom in CSS pixels to a unit. */
  camera = { x: 0, y: 0, zoom: 1 };
  /** How many are alive. */
  particles = 0;
  mixer = new Mixer();
  #renderer = newRenderer();
  #context;
  #minimap;

  /** @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} minimap */
  constructor(canvas, minimap) {
    this.canvas = canvas;
    this.#context = contextOf(canvas, { alpha: false });
    this.#minimap = contextOf(minimap);
  }

  /** The place in the world under a point of the window. @param {Point} point */
  toWorld(point) {
    const { x, y, zoom } = this.camera;
    return { x: x + (point.x - innerWidth / 2) / zoom, y: y + (point.y - innerHeight / 2) / zoom };
  }

  /** Only the sky, behind the form. @param {number} nowS */
  drawIdle(nowS) {
    if (this.#renderer.used) this.#renderer = newRenderer();
    this.draw(null, { centre: { x: calm.matches ? 0 : nowS * IDLE_DRIFT, y: 0 }, hitboxes: false });
  }

  /**
   * @param {import('../lib/client.js').Client | null} client One that has just given a scene.
   * @param {{centre: Point | null, hitboxes: boolean}} options A centre overrides the view's own.
   */
  draw(client, { centre, hitboxes }) {
    const density = Math.min(devicePixelRatio, PIXEL_RATIO_MAX);
    const [width, height] = [Math.round(innerWidth * density), Math.round(innerHeight * density)];
    const window = { width, height, density, minimapSize: MINIMAP_PX, hitboxes, calm: calm.matches };
    const { picture, assets, painter } = this.#renderer;
    this.#renderer.used ||= client !== null;
    const data = picture.drawInPlace(client, { ...window, ...centre, fixed: Boolean(centre) });
    const memory = heap();
    this.camera = readCamera(memory, data + Data.camera);
    this.camera.zoom /= density;
    this.particles = memory.getUint32(data + Data.particles, true);
    assets.update(memory, data);
    this.mixer.play(memory, data, assets);
    painter.prepare(memory, data);
    painter.paint(this.#context, memory, data + Data.world);
    if (!client) return;
    this.#minimap.clearRect(0, 0, MINIMAP_PX, MINIMAP_PX);
    painter.paint(this.#minimap, memory, data + Data.minimap);
  }
}

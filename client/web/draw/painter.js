// Paints the picture's draw lists on a canvas, straight from the core's memory. orrery_picture.h says what they mean.

import {
  DrawDataLayout as Data,
  DrawListLayout as List,
  ORRC_BOX,
  ORRC_CIRCLE,
  ORRC_GLOW,
  ORRC_POLYGON,
  ORRC_QUADS,
  ORRC_STAMP,
  ORRC_TEXT,
  QuadLayout as Quad,
  ShapeLayout as Shape,
  VertexLayout as Vertex,
} from '../lib/structs.js';

const GLOW_PX = 64;
const GLOWS_MAX = 256;
const COLOURINGS_MAX = 16;
const STYLES_MAX = 8192;
/** Text is scaled from one size and not set in many, as each size has its own glyphs to make. */
const FONT_PX = 16;
/**
 * A stamp that is stretched this many times is not smoothed. That is the nebula, which has no edges, and without a GPU
 * smoothing it would be a sixth of a frame.
 */
const ROUGH_FROM = 3;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export function contextOf(canvas, settings) {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  return context;
}

/** Keeps what `make` gives for each key, and starts afresh when full. @template T @param {number} limit @param {(key: number) => T} make */
function remembered(limit, make) {
  /** @type {Map<number, T>} */
  const known = new Map();
  return (/** @type {number} */ key) => {
    let value = known.get(key);
    if (value !== undefined) return value;
    if (known.size >= limit) known.clear();
    known.set(key, (value = make(key)));
    return value;
  };
}

const styleOf = remembered(STYLES_MAX, (rgb) => `#${rgb.toString(16).padStart(6, '0')}`);

/** An image for each colour: a gradient or a shadow for every glow would cost far more. */
const glowOf = remembered(GLOWS_MAX, (rgb) => {
  const image = Object.assign(document.createElement('canvas'), { width: GLOW_PX, height: GLOW_PX });
  const context = contextOf(image);
  const half = GLOW_PX / 2;
  const gradient = context.createRadialGradient(half, half, 0, half, half, half);
  for (let step = 0; step <= 8; step++)
    gradient.addColorStop(step / 8, `rgba(${rgb >> 16},${(rgb >> 8) & 255},${rgb & 255},${(1 - step / 8) ** 2.2})`);
  context.fillStyle = gradient;
  context.fillRect(0, 0, GLOW_PX, GLOW_PX);
  return image;
});

/** @typedef {HTMLCanvasElement | ImageBitmap} Image */

/** In a key for `coloured`, beside a colour. */
const SILHOUETTE = 1 << 24;
/** @type {WeakMap<Image, (key: number) => HTMLCanvasElement>} */
const colourings = new WeakMap();

/** A copy of an image that is multiplied by a colour, or is its silhouette in one. @param {Image} image @param {number} key */
function coloured(image, key) {
  const make = (/** @type {number} */ wanted) => {
    const { width, height } = image;
    const context = contextOf(Object.assign(document.createElement('canvas'), { width, height }));
    context.fillStyle = styleOf(wanted & 0xffffff);
    context.fillRect(0, 0, width, height);
    for (const operation of /** @type {const} */ (['multiply', 'destination-in']).slice(wanted & SILHOUETTE ? 1 : 0)) {
      context.globalCompositeOperation = operation;
      context.drawImage(image, 0, 0);
    }
    return context.canvas;
  };
  const known = colourings.get(image) ?? remembered(COLOURINGS_MAX, make);
  colourings.set(image, known);
  return known(key);
}

/** A context that is told only of what changes, because each setting costs as much as a small shape. */
class Brush {
  #alpha = 255;
  #fill = -1;
  #stroke = -1;
  #adding = false;
  #moved = false;
  #sharp = false;

  /** @param {CanvasRenderingContext2D} context With its first settings. */
  constructor(context) {
    this.context = context;
  }

  /** Comes before each shape. @param {boolean} adding */
  begin(adding, keepsTransform = false) {
    if (adding !== this.#adding) this.context.globalCompositeOperation = adding ? 'lighter' : 'source-over';
    if (this.#moved && !keepsTransform) this.context.resetTransform();
    this.#adding = adding;
    this.#moved = keepsTransform;
  }

  /** Comes before each image. @param {boolean} sharp */
  sharpen(sharp) {
    if (sharp !== this.#sharp) this.context.imageSmoothingEnabled = !(this.#sharp = sharp);
  }

  /** @param {number} colour */
  fade(colour) {
    if (colour >>> 24 !== this.#alpha) this.context.globalAlpha = (this.#alpha = colour >>> 24) / 255;
  }

  /** @param {number} colour */
  fillWith(colour) {
    this.fade(colour);
    if ((colour & 0xffffff) !== this.#fill) this.context.fillStyle = styleOf((this.#fill = colour & 0xffffff));
  }

  /** @param {number} colour @param {number} width */
  strokeWith(colour, width) {
    this.fade(colour);
    if ((colour & 0xffffff) !== this.#stroke) this.context.strokeStyle = styleOf((this.#stroke = colour & 0xffffff));
    this.context.lineWidth = width;
  }
}

/** @param {CanvasRenderingContext2D} context @param {DataView} heap @param {number} at @param {number} count */
function tracePoints(context, heap, at, count) {
  for (const end = at + count * Vertex.SIZE; at < end; at += Vertex.SIZE)
    context.lineTo(heap.getFloat32(at + Vertex.x, true), heap.getFloat32(at + Vertex.y, true));
}

/** @param {Brush} brush @param {Image} image @param {DataView} heap @param {number} at */
function paintQuad(brush, image, heap, at) {
  const { context } = brush;
  const left = heap.getInt32(at + Quad.left, true);
  const top = heap.getInt32(at + Quad.top, true);
  const width = heap.getInt32(at + Quad.width, true);
  const height = heap.getInt32(at + Quad.height, true);
  const x = heap.getFloat32(at + Quad.x, true);
  const y = heap.getFloat32(at + Quad.y, true);
  const rightX = heap.getFloat32(at + Quad.rightX, true);
  const downY = heap.getFloat32(at + Quad.downY, true);
  const plain = rightX > 0 && downY > 0 && heap.getFloat32(at + Quad.rightY, true) === 0;
  brush.begin(false, !plain);
  if (plain) {
    context.drawImage(image, left, top, width, height, x - rightX, y - downY, 2 * rightX, 2 * downY);
    return;
  }
  const [rightY, downX] = [heap.getFloat32(at + Quad.rightY, true), heap.getFloat32(at + Quad.downX, true)];
  context.setTransform(rightX, rightY, downX, downY, x, y);
  context.drawImage(image, left, top, width, height, -1, -1, 2, 2);
}

export class Painter {
  /** @type {HTMLCanvasElement[]} */
  #stamps = [];
  #stampRevision = 0;
  #assets;

  /** @param {import('./assets.js').Assets} assets */
  constructor(assets) {
    this.#assets = assets;
  }

  /** Paints any new stamps. Call it before the frame's lists. @param {DataView} heap @param {number} data */
  prepare(heap, data) {
    const revision = heap.getUint32(data + Data.stampRevision, true);
    if (revision !== this.#stampRevision) this.#stamps = [];
    this.#stampRevision = revision;
    while (this.#stamps.length < heap.getUint32(data + Data.stampCount, true)) {
      const image = document.createElement('canvas');
      this.paint(contextOf(image), heap, heap.getUint32(data + Data.stamps, true) + this.#stamps.length * List.SIZE);
      this.#stamps.push(image);
    }
  }

  /** Gives the canvas the list's size, and paints over what it has. @param {CanvasRenderingContext2D} context @param {DataView} heap @param {number} list */
  paint(context, heap, list) {
    const { canvas } = context;
    const [width, height] = [heap.getUint32(list + List.width, true), heap.getUint32(list + List.height, true)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.save();
    Object.assign(context, { lineJoin: 'round', lineCap: 'round', textAlign: 'center', textBaseline: 'middle' });
    context.font = `600 ${FONT_PX}px system-ui, sans-serif`;
    const brush = new Brush(context);
    const first = heap.getUint32(list + List.shapes, true);
    const end = first + heap.getUint32(list + List.shapeCount, true) * Shape.SIZE;
    for (let at = first; at < end; at += Shape.SIZE) this.#paintShape(brush, heap, list, at);
    context.restore();
  }

  /** @param {Brush} brush @param {DataView} heap @param {number} at @param {number} count */
  #paintQuads(brush, heap, at, count) {
    for (const end = at + count * Quad.SIZE; at < end; at += Quad.SIZE) {
      const number = heap.getInt32(at + Quad.image, true);
      const image = heap.getUint8(at + Quad.ofStamp) ? this.#stamps[number] : this.#assets.image(number);
      const tint = heap.getInt32(at + Quad.tint, true);
      const flash = heap.getInt32(at + Quad.flash, true);
      brush.sharpen(heap.getUint8(at + Quad.sharp) !== 0);
      brush.fade(tint);
      paintQuad(brush, ~tint & 0xffffff ? coloured(image, tint & 0xffffff) : image, heap, at);
      if (!flash) continue;
      brush.fade(flash);
      paintQuad(brush, coloured(image, SILHOUETTE | (flash & 0xffffff)), heap, at);
    }
  }

  /** @param {Brush} brush @param {DataView} heap @param {number} list @param {number} at */
  #paintShape(brush, heap, list, at) {
    const { context } = brush;
    const kind = heap.getInt32(at + Shape.kind, true);
    const fill = heap.getInt32(at + Shape.fill, true);
    const stroke = heap.getInt32(at + Shape.stroke, true);
    const strokeWidth = heap.getFloat32(at + Shape.strokeWidth, true);
    const x = heap.getFloat32(at + Shape.x, true);
    const y = heap.getFloat32(at + Shape.y, true);
    const rx = heap.getFloat32(at + Shape.rx, true);
    const ry = heap.getFloat32(at + Shape.ry, true);
    const first = heap.getInt32(at + Shape.first, true);
    const count = heap.getInt32(at + Shape.count, true);
    brush.begin(kind === ORRC_GLOW, kind === ORRC_STAMP || kind === ORRC_TEXT);

    if (kind === ORRC_QUADS) {
      this.#paintQuads(brush, heap, heap.getUint32(list + List.quads, true) + first * Quad.SIZE, count);
    } else if (kind === ORRC_STAMP) {
      const image = this.#stamps[first];
      brush.sharpen(2 * rx > ROUGH_FROM * image.width);
      brush.fade(-1);
      context.setTransform(rx, ry, -ry, rx, x, y);
      context.drawImage(image, -1, -1, 2, 2);
    } else if (kind === ORRC_BOX) {
      brush.fillWith(fill);
      context.fillRect(x - rx, y - ry, 2 * rx, 2 * ry);
    } else if (kind === ORRC_GLOW) {
      brush.sharpen(false);
      brush.fade(fill);
      context.drawImage(glowOf(fill & 0xffffff), x - rx, y - ry, 2 * rx, 2 * ry);
    } else if (kind === ORRC_TEXT) {
      const text = decoder.decode(new Uint8Array(heap.buffer, heap.getUint32(list + List.text, true) + first, count));
      context.setTransform(ry / FONT_PX, 0, 0, ry / FONT_PX, x, y);
      brush.strokeWith(stroke, (strokeWidth * FONT_PX) / ry);
      context.strokeText(text, 0, 0);
      brush.fillWith(fill);
      context.fillText(text, 0, 0);
    } else {
      context.beginPath();
      if (kind === ORRC_CIRCLE) context.arc(x, y, rx, 0, 2 * Math.PI);
      else tracePoints(context, heap, heap.getUint32(list + List.points, true) + first * Vertex.SIZE, count);
      if (kind === ORRC_POLYGON) context.closePath();
      if (fill) {
        brush.fillWith(fill);
        context.fill();
      }
      if (stroke && strokeWidth > 0) {
        brush.strokeWith(stroke, strokeWidth);
        context.stroke();
      }
    }
  }
}

// Deep space: a nebula and layers of stars, which slide by more slowly the farther off they are.

import { noise, wrap } from '../lib/maths.js';
import { css, glow, makeSprite } from './brush.js';

/** The same sky at any zoom: the window's longer side shows this much of it. */
const SKY_SHOWN = 1600;
const NEBULA_PX = 512;
const NEBULA_SPAN = 2600;
const NEBULA_PARALLAX = 0.06;
const CLOUD_COLOURS = [0x1d3a8a, 0x4c1d95, 0x0e5a74, 0x172b6b, 0x6b1d6e];
const STAR_COLOURS = [0xffffff, 0xbcd4ff, 0xffe6c4, 0x9fc2ff];
const STAR_SPAN = 2000;
const STAR_LAYERS = [
  { count: 520, parallax: 0.1, size: 1.2, alpha: 0.5 },
  { count: 220, parallax: 0.22, size: 1.6, alpha: 0.7 },
  { count: 60, parallax: 0.4, size: 2.1, alpha: 0.9 },
];

const nebula = makeSprite(NEBULA_PX, (context) => {
  context.fillStyle = '#050916';
  context.fillRect(0, 0, NEBULA_PX, NEBULA_PX);
  for (let cloud = 0; cloud < 44; cloud++) {
    const radius = NEBULA_PX * (0.08 + 0.3 * noise(cloud, 2) ** 2);
    // Also in the eight neighbouring tiles, so that the picture has no seam.
    for (let tile = 0; tile < 9; tile++) {
      const x = NEBULA_PX * (noise(cloud, 0) + (tile % 3) - 1);
      const y = NEBULA_PX * (noise(cloud, 1) + Math.floor(tile / 3) - 1);
      glow(context, { x, y }, radius, CLOUD_COLOURS[cloud % CLOUD_COLOURS.length], 0.26);
    }
  }
});

const stars = STAR_LAYERS.flatMap(({ count, parallax, size, alpha }, layer) =>
  Array.from({ length: count }, (_, star) => {
    const [x, y, brightness] = [0, 1, 2].map((draw) => noise(star, 3 * layer + draw));
    const rgb = STAR_COLOURS[star % STAR_COLOURS.length];
    const style = css(rgb, alpha * (0.4 + 0.2 * Math.floor(4 * brightness)));
    return { x: x * STAR_SPAN, y: y * STAR_SPAN, parallax, size, rgb, style };
  }),
);

/**
 * Paints the whole canvas, and leaves the context's transform changed.
 * @param {CanvasRenderingContext2D} context @param {import('../lib/maths.js').Point} eye
 */
export function drawSky(context, eye) {
  const { width, height } = context.canvas;
  const scale = Math.max(width, height) / SKY_SHOWN;
  context.resetTransform();

  const tilePx = Math.ceil(NEBULA_SPAN * scale);
  const start = (/** @type {number} */ place) => Math.round(wrap(-place * NEBULA_PARALLAX * scale, tilePx)) - tilePx;
  for (let x = start(eye.x); x < width; x += tilePx)
    for (let y = start(eye.y); y < height; y += tilePx) context.drawImage(nebula, x, y, tilePx, tilePx);

  context.scale(scale, scale);
  for (const star of stars) {
    const x = wrap(star.x - eye.x * star.parallax, STAR_SPAN);
    const y = wrap(star.y - eye.y * star.parallax, STAR_SPAN);
    if (x * scale > width || y * scale > height) continue;
    context.fillStyle = star.style;
    context.fillRect(x - star.size / 2, y - star.size / 2, star.size, star.size);
    if (star.size > 2) glow(context, { x, y }, 8, star.rgb, 0.25);
  }
}

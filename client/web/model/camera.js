// The part of the world that the window shows, and the perspective of whatever is off the plane.

/** How far above the plane the eye is. */
export const EYE_Z = 1000;
/** Anything nearer the eye than this would fill the window. */
const NEAR_Z = 0.9 * EYE_Z;

/** @typedef {{x: number, y: number, scale: number}} Projection Where on the plane a thing seems to be, and how large. */

export class Camera {
  x = 0;
  y = 0;
  halfWidth = 800;
  halfHeight = 450;
  /** CSS pixels to a unit. */
  zoom = 1;

  /**
   * Fills the window and crops the view, so that a window's shape never shows more than the server streams.
   * @param {number} widthPx @param {number} heightPx @param {number} viewWidth @param {number} viewHeight
   */
  fit(widthPx, heightPx, viewWidth, viewHeight) {
    this.zoom = Math.max(widthPx / viewWidth, heightPx / viewHeight);
    this.halfWidth = widthPx / this.zoom / 2;
    this.halfHeight = heightPx / this.zoom / 2;
  }

  /** @param {import('../lib/maths.js').Point} place @param {number} radius */
  sees({ x, y }, radius) {
    return Math.abs(x - this.x) <= this.halfWidth + radius && Math.abs(y - this.y) <= this.halfHeight + radius;
  }

  /**
   * Culling and placing are one step, so they cannot disagree about a depth. Null if the thing is out of sight.
   * @param {{x: number, y: number, z: number}} place @param {number} radius @returns {Projection | null}
   */
  project({ x, y, z }, radius) {
    if (z > NEAR_Z) return null;
    const scale = EYE_Z / (EYE_Z - z);
    const seen = { x: this.x + (x - this.x) * scale, y: this.y + (y - this.y) * scale, scale };
    return this.sees(seen, radius * scale) ? seen : null;
  }
}

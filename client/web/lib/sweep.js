// A moving circle against one piece of terrain. This is sim/systems/terrain/shape.c operation for operation: the order
// of the arithmetic decides the last bit, and Math.hypot would not give the same one.

/**
 * @typedef {import('./maths.js').Point} Point
 * @typedef {{time: number, normal: Point}} Contact
 * @typedef {{corner: Point, along: Point, outward: Point, length: number}} Edge
 * @typedef {{id: number, layer: number, place: Point, radius: number, restitution: number, friction: number,
 *   edges: Edge[], concave: boolean, min: Point, max: Point}} Shape
 */

/** Later than any touch. */
export const NEVER = 2;
const APPROACH_MIN = 1e-6;
const DENT_MAX = 1 / 64;
/** @type {Contact} */
export const NO_CONTACT = Object.freeze({ time: NEVER, normal: { x: 0, y: 0 } });

/** @param {Point} a @param {Point} b */
export const add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });
/** @param {Point} a @param {Point} b */
export const sub = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
/** @param {Point} v @param {number} by */
export const scale = (v, by) => ({ x: v.x * by, y: v.y * by });
/** @param {Point} a @param {Point} b */
export const dot = (a, b) => a.x * b.x + a.y * b.y;
/** @param {Point} a @param {Point} b */
export const cross = (a, b) => a.x * b.y - a.y * b.x;
/** @param {Point} v */
export const length = (v) => Math.sqrt(dot(v, v));

/** @param {Point} v */
export function unit(v) {
  const size = length(v);
  return size > 0 ? { x: v.x / size, y: v.y / size } : { x: 0, y: 0 };
}

/** @param {number[]} flat */
export const cornersOf = (flat) =>
  Array.from({ length: flat.length >> 1 }, (_, i) => ({ x: flat[2 * i], y: flat[2 * i + 1] }));

/** @param {any[]} item Of a snapshot's `shapes`. @returns {Shape} */
export function readShape([id, layer, x, y, radius, restitution, friction, flat]) {
  const corners = cornersOf(flat);
  const spans = corners.map((corner, i) => sub(corners[(i + 1) % corners.length], corner));
  const edges = spans.map((span, i) => {
    const along = unit(span);
    return { corner: corners[i], along, outward: { x: along.y, y: -along.x }, length: length(span) };
  });
  const concave = spans.some((span, i) => cross(span, spans[(i + 1) % spans.length]) < 0);
  const extremes = corners.length ? corners : cornersOf([-radius, -radius, radius, radius]);
  const [xs, ys] = [extremes.map((corner) => x + corner.x), extremes.map((corner) => y + corner.y)];
  const [min, max] = [Math.min, Math.max].map((pick) => ({ x: pick(...xs), y: pick(...ys) }));
  return { id, layer, place: { x, y }, radius, restitution, friction, edges, concave, min, max };
}

/** @param {number} approach @param {number} gap */
const isHeadingIn = (approach, gap) => approach > (gap < -DENT_MAX ? 0 : APPROACH_MIN);

/** @param {Point} from @param {Point} to @param {number} radius */
function sweepCircle(from, to, radius) {
  if (dot(from, from) <= radius * radius) return 0;
  const path = sub(to, from);
  const [closing, lengthSquared] = [-dot(from, path), dot(path, path)];
  if (closing <= 0 || lengthSquared === 0) return NEVER;
  const closest = closing / lengthSquared;
  const miss = add(from, scale(path, closest));
  const depthSquared = radius * radius - dot(miss, miss);
  if (depthSquared < 0) return NEVER;
  const time = Math.max(0, closest - Math.sqrt(depthSquared / lengthSquared));
  return time <= 1 ? time : NEVER;
}

/** @param {Contact} first @param {Point} from Relative to the corner. @param {Point} move @param {number} radius */
function sweepCorner(first, from, move, radius) {
  if (dot(from, move) >= 0) return first;
  const time = sweepCircle(from, add(from, move), radius);
  if (time >= first.time) return first;
  const touching = add(from, scale(move, time));
  const normal = unit(touching);
  return isHeadingIn(-dot(normal, move), length(touching) - radius) ? { time, normal } : first;
}

/** @param {Contact} first @param {Edge} edge @param {Point} from Relative to its start. @param {Point} move @param {number} radius */
function sweepEdge(first, edge, from, move, radius) {
  const [gap, approach] = [dot(edge.outward, from) - radius, -dot(edge.outward, move)];
  if (gap > approach || gap < -radius || !isHeadingIn(approach, gap)) return first;
  const time = Math.max(gap, 0) / approach;
  const along = dot(edge.along, add(from, scale(move, time)));
  return time < first.time && along >= 0 && along <= edge.length ? { time, normal: edge.outward } : first;
}

/** The first touch of a circle that is heading into the shape. @param {Shape} shape @param {Point} from @param {Point} move @param {number} radius */
export function sweepShape({ place, edges, concave, radius: ballRadius }, from, move, radius) {
  const local = sub(from, place);
  let first = NO_CONTACT;
  if (edges.length === 0) return sweepCorner(first, local, move, radius + ballRadius);
  for (const { outward, corner } of concave ? [] : edges) {
    const gap = dot(outward, sub(local, corner)) - radius;
    if (gap > 0 && gap + dot(outward, move) > 0) return first;
  }
  for (const edge of edges) first = sweepEdge(first, edge, sub(local, edge.corner), move, radius);
  for (const { corner } of edges) first = sweepCorner(first, sub(local, corner), move, radius);
  return first;
}

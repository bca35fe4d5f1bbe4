// Where an entity is at any moment, given its motion records.

import { TURN, mix, wrap } from './maths.js';

/** How much further than its speed explains a thing may move between snapshots, before that counts as a jump. */
const JUMP_SLACK = 48;

export const POSE_AT_REST = Object.freeze({ x: 0, y: 0, z: 0, heading: 0, qx: 0, qy: 0, qz: 0, qw: 1 });
export const MOTION_AT_REST = Object.freeze({ ...POSE_AT_REST, vx: 0, vy: 0, vz: 0, turn: 0, wx: 0, wy: 0, wz: 0 });

/**
 * @typedef {Record<keyof POSE_AT_REST, number>} Pose
 * @typedef {Record<keyof MOTION_AT_REST, number> & {tick: number, thrust?: number}} Motion True at its tick.
 * @typedef {[x: number, y: number, z: number]} Vector
 */

/** @param {Pose} pose @param {number} x @param {number} y @param {number} z @param {number} w */
function setOrientation(pose, x, y, z, w) {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  pose.qx = length ? x / length : 0;
  pose.qy = length ? y / length : 0;
  pose.qz = length ? z / length : 0;
  pose.qw = length ? w / length : 1;
}

/** Fills in a pose. @param {Pose} pose @param {Motion} motion @param {number} tick @param {number} tickRate */
export function poseAt(pose, motion, tick, tickRate) {
  const seconds = (tick - motion.tick) / tickRate;
  pose.x = motion.x + seconds * motion.vx;
  pose.y = motion.y + seconds * motion.vy;
  pose.z = motion.z + seconds * motion.vz;
  pose.heading = motion.heading + seconds * motion.turn;

  const { qx, qy, qz, qw, wx, wy, wz } = motion;
  const spin = Math.sqrt(wx * wx + wy * wy + wz * wz);
  const sine = spin ? Math.sin((spin * seconds) / 2) / spin : 0;
  const cosine = Math.cos((spin * seconds) / 2);
  setOrientation(
    pose,
    cosine * qx + sine * (wx * qw + wy * qz - wz * qy),
    cosine * qy + sine * (wy * qw + wz * qx - wx * qz),
    cosine * qz + sine * (wz * qw + wx * qy - wy * qx),
    cosine * qw - sine * (wx * qx + wy * qy + wz * qz),
  );
}

/** @param {Motion} motion */
const speedOf = (motion) => Math.hypot(motion.vx, motion.vy, motion.vz);

/** @type {Pose} */
const start = { ...POSE_AT_REST };
/** @type {Pose} */
const end = { ...POSE_AT_REST };

/**
 * Fills in the pose at a tick between two snapshots, given the record that held at each.
 * @param {Pose} pose @param {Motion} earlier @param {Motion} later
 * @param {{tick: number, fromTick: number, toTick: number, tickRate: number}} when
 */
export function poseBetween(pose, earlier, later, { tick, fromTick, toTick, tickRate }) {
  poseAt(pose, earlier, tick, tickRate);
  if (earlier === later) return;

  poseAt(start, earlier, fromTick, tickRate);
  poseAt(end, later, toTick, tickRate);
  const explained = (2 * Math.max(speedOf(earlier), speedOf(later)) * (toTick - fromTick)) / tickRate;
  if (Math.hypot(end.x - start.x, end.y - start.y, end.z - start.z) > explained + JUMP_SLACK) return;

  const share = (tick - fromTick) / (toTick - fromTick);
  pose.x = mix(start.x, end.x, share);
  pose.y = mix(start.y, end.y, share);
  pose.z = mix(start.z, end.z, share);
  pose.heading = start.heading + share * (wrap(end.heading - start.heading + Math.PI, TURN) - Math.PI);
  // q and -q are one orientation: go to the nearer.
  const sign = start.qx * end.qx + start.qy * end.qy + start.qz * end.qz + start.qw * end.qw < 0 ? -1 : 1;
  setOrientation(
    pose,
    mix(start.qx, sign * end.qx, share),
    mix(start.qy, sign * end.qy, share),
    mix(start.qz, sign * end.qz, share),
    mix(start.qw, sign * end.qw, share),
  );
}

/** Turns a vector of a body's own frame into the world's. @param {Pose} pose @param {Vector} vector @returns {Vector} */
export function rotate({ qx, qy, qz, qw }, [x, y, z]) {
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  return [x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx];
}

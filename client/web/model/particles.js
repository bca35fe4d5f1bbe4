// A fixed pool of particles. They run on the game's time, so they pause and slow down with a replay.

/** A particle's glow reaches this many times its size. */
export const GLOW_REACH = 4;

class Particle {
  /** @type {import('../lib/mirror.js').Burst | null} */
  burst = null;
  vx = 0;
  vy = 0;
  vz = 0;
  size = 0;
  lifeS = 0;
}

/** @typedef {{x: number, y: number, depth: number, radius: number, rgb: number, alpha: number}} Spark */

export class ParticlePool {
  /** The live particles are the first so many. */
  liveCount = 0;
  #particles;

  /** @param {number} capacity */
  constructor(capacity) {
    this.#particles = Array.from({ length: capacity }, () => new Particle());
  }

  /** What does not fit is left out. @param {import('../lib/mirror.js').Burst} burst */
  launch(burst) {
    const numbers = burst.particles;
    for (let at = 0; at + 5 <= numbers.length && this.liveCount < this.#particles.length; at += 5) {
      const particle = this.#particles[this.liveCount++];
      particle.burst = burst;
      particle.vx = numbers[at];
      particle.vy = numbers[at + 1];
      particle.vz = numbers[at + 2];
      particle.size = numbers[at + 3] / 16;
      particle.lifeS = numbers[at + 4] / 100;
    }
  }

  clear() {
    while (this.liveCount > 0) this.#release(0);
  }

  /**
   * Takes back the particles that have expired, and returns those in sight, farthest first.
   * @param {import('./camera.js').Camera} camera @param {number} tick @param {number} tickRate
   */
  sample(camera, tick, tickRate) {
    /** @type {Spark[]} */
    const sparks = [];
    for (let i = this.liveCount - 1; i >= 0; i--) {
      const { burst, vx, vy, vz, size, lifeS } = this.#particles[i];
      const ageS = burst ? Math.max(0, tick - burst.tick) / tickRate : Infinity;
      if (!burst || ageS >= lifeS) {
        this.#release(i);
        continue;
      }
      const depth = burst.z + ageS * vz;
      const seen = camera.project({ x: burst.x + ageS * vx, y: burst.y + ageS * vy, z: depth }, size * GLOW_REACH);
      const alpha = burst.alpha * (1 - ageS / lifeS);
      if (seen) sparks.push({ x: seen.x, y: seen.y, depth, radius: size * seen.scale, rgb: burst.rgb, alpha });
    }
    const flat = sparks.every((spark) => spark.depth === sparks[0].depth);
    return flat ? sparks : sparks.sort((a, b) => a.depth - b.depth);
  }

  /** @param {number} index */
  #release(index) {
    const particles = this.#particles;
    const last = --this.liveCount;
    particles[index].burst = null;
    [particles[index], particles[last]] = [particles[last], particles[index]];
  }
}

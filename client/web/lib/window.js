// The last few seconds of a measurement, and its percentiles.

const SAMPLES_MIN = 4;
const SAMPLES_MAX = 256;

export class Window {
  /** Oldest first. @type {{atS: number, value: number}[]} */
  samples = [];
  /** @type {number[]} */
  #sorted = [];

  /** Also forgets what is too old, but for the last few. @param {number} atS @param {number} value @param {number} memoryS */
  add(atS, value, memoryS) {
    const { samples } = this;
    while (samples.length === SAMPLES_MAX || (samples.length >= SAMPLES_MIN && samples[0].atS < atS - memoryS))
      this.#sorted.splice(this.#sorted.indexOf(samples.splice(0, 1)[0].value), 1);
    const larger = this.#sorted.findIndex((other) => other > value);
    this.#sorted.splice(larger < 0 ? samples.length : larger, 0, value);
    samples.push({ atS, value });
  }

  clear() {
    this.samples.length = this.#sorted.length = 0;
  }

  /** By how much the newer half of the samples exceeds the older half, on average. */
  get rise() {
    const { samples } = this;
    const half = samples.length >> 1;
    let sum = 0;
    for (let i = 0; i < half; i++) sum += samples[samples.length - half + i].value - samples[i].value;
    return half > 0 ? sum / half : 0;
  }

  /** The value that this share of the samples lie below. @param {number} share */
  percentile(share) {
    return this.#sorted[Math.floor(share * this.#sorted.length)];
  }
}

// How many bytes may be asked for at once, which is the most that a snapshot can wait behind.
//
// The quickest first byte of any answer gives the link's own delay, and whatever more a round takes is its queue. Rounds grow
// until that reaches the target. Jitter only adds delay, so one quick round shows that they may grow, and it takes
// several slow ones to shrink them. The times are the browser's own, since a page that is busy drawing reads late.

/** About what the headers of an answer take. */
export const REQUEST_SIZE = 600;
const SIZE_FIRST = 2800;
const SIZE_MIN = 2 * REQUEST_SIZE;
const SIZE_MAX = 4 << 20;
const GROWTH_MAX = 4;
const QUEUE_MS = 30;
const SLOW_ROUNDS_MAX = 3;

export class Pace {
  size = SIZE_FIRST;
  #carried = 0;
  #quickestMs = Infinity;
  #slowRounds = 0;

  /** For each answer of a round. @param {number} bytes */
  count(bytes) {
    this.#carried += bytes + REQUEST_SIZE;
  }

  /** Waits for a round that has just begun, and learns from it. @param {string} base Its addresses start with this. @param {Promise<unknown>} round */
  async time(base, round) {
    /** @type {PerformanceEntry[]} */
    const entries = [];
    const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
    observer.observe({ type: 'resource' });
    const startMs = performance.now();
    this.#carried = 0;
    await round;
    const timed = /** @type {PerformanceResourceTiming[]} */ ([...entries, ...observer.takeRecords()]).filter(
      ({ name, requestStart }) => name.startsWith(base) && requestStart > 0,
    );
    observer.disconnect();
    if (timed.length === 0) timed.push(/** @type {PerformanceResourceTiming} */ (wholly(startMs, performance.now())));
    const queuedMs = this.#adapt(
      Math.min(...timed.map((answer) => answer.responseStart - answer.requestStart)),
      Math.max(...timed.map((answer) => answer.responseEnd - answer.requestStart)),
    );
    // The link is left idle for as long as the round held it up, so that the snapshots catch up.
    if (queuedMs > QUEUE_MS / 2) await new Promise((resolve) => setTimeout(resolve, Math.min(queuedMs, 1000)));
  }

  /** @param {number} firstByteMs @param {number} tookMs */
  #adapt(firstByteMs, tookMs) {
    this.#quickestMs = Math.min(this.#quickestMs, firstByteMs);
    const queuedMs = tookMs - this.#quickestMs;
    const fitting = Math.floor(this.#carried * Math.min(GROWTH_MAX, QUEUE_MS / queuedMs));
    this.#slowRounds = queuedMs > 1.5 * QUEUE_MS ? this.#slowRounds + 1 : 0;
    if (this.#slowRounds === SLOW_ROUNDS_MAX) {
      this.#slowRounds = 0;
      if (this.size === SIZE_MIN) this.#quickestMs = firstByteMs; // It is the route that has slowed.
      this.size = Math.max(SIZE_MIN, fitting, this.size >> 2);
    } else this.size = Math.min(SIZE_MAX, Math.max(this.size, fitting));
    return queuedMs;
  }
}

/** For a round that was not timed by whatever fetched it. @param {number} startMs @param {number} endMs */
const wholly = (startMs, endMs) => ({ requestStart: startMs, responseStart: endMs, responseEnd: endMs });

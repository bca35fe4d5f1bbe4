// How many bytes may be asked for at once, which is the most that a snapshot can wait behind.
//
// A round's queue is no longer than what it takes beyond the quickest first byte so far, and no longer than the time over
// which its packets come. Rounds grow until that reaches the target. Jitter only adds delay, so one quick round shows
// that they may grow, and it takes several slow ones to shrink them. The times are the browser's own, since a page that
// is busy drawing reads late.

/** About what the headers of an answer take. */
export const REQUEST_SIZE = 600;
const PACKET_SIZE = 1400;
const SIZE_MIN = 2 * PACKET_SIZE;
const SIZE_MAX = 4 << 20;
const GROWTH_MAX = 4;
const QUEUE_MS = 30;
const SLOW_ROUNDS_MAX = 3;

export class Pace {
  size = SIZE_MIN;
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
    const queuedMs = timed.length > 0 ? this.#queueOf(timed) : this.#beyondQuickest(performance.now() - startMs);
    this.#adapt(queuedMs);
    // The link is left idle for as long as the round held it up, so that the snapshots catch up.
    if (queuedMs > QUEUE_MS / 2) await new Promise((resolve) => setTimeout(resolve, Math.min(queuedMs, 1000)));
  }

  /** @param {number} tookMs @param {number} firstByteMs */
  #beyondQuickest(tookMs, firstByteMs = tookMs) {
    this.#quickestMs = Math.min(this.#quickestMs, firstByteMs);
    return tookMs - this.#quickestMs;
  }

  /** @param {PerformanceResourceTiming[]} answers */
  #queueOf(answers) {
    const beyondMs = this.#beyondQuickest(
      Math.max(...answers.map((one) => one.responseEnd - one.requestStart)),
      Math.min(...answers.map((one) => one.responseStart - one.requestStart)),
    );
    if (this.#carried < SIZE_MIN) return beyondMs;
    const spreadMs =
      Math.max(...answers.map((one) => one.responseEnd)) - Math.min(...answers.map((one) => one.responseStart));
    return Math.min(beyondMs, (spreadMs * this.#carried) / (this.#carried - PACKET_SIZE));
  }

  /** @param {number} queuedMs */
  #adapt(queuedMs) {
    const fitting = Math.floor(this.#carried * Math.min(GROWTH_MAX, QUEUE_MS / Math.max(queuedMs, 1)));
    this.#slowRounds = queuedMs > 1.5 * QUEUE_MS ? this.#slowRounds + 1 : 0;
    if (this.#slowRounds === SLOW_ROUNDS_MAX) {
      this.#slowRounds = 0;
      this.size = Math.max(SIZE_MIN, fitting, this.size >> 2);
    } else this.size = Math.min(SIZE_MAX, Math.max(this.size, fitting));
  }
}

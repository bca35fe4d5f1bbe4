// The client core as WebAssembly: one instance, loaded with this module and shared by every client.

import instance from './instance.js';

/**
 * The functions of the C headers, which take and give addresses.
 * @type {import('./structs.js').Exports & {memory: WebAssembly.Memory, _initialize(): void,
 *   malloc(size: number): number, free(at: number): void}}
 */
export const core = /** @type {any} */ (instance.exports);
core._initialize();

let memory = new DataView(core.memory.buffer);

/** The core's memory. Any call to the core may move it, so ask again after each. */
export function heap() {
  if (memory.buffer !== core.memory.buffer) memory = new DataView(core.memory.buffer);
  return memory;
}

/** Lends `use` a copy of some bytes, or that many zeros, in the core's memory. @template T @param {Uint8Array | number} bytes @param {(at: number) => T} use */
export function lend(bytes, use) {
  const size = typeof bytes === 'number' ? bytes : bytes.length;
  const at = core.malloc(size || 1);
  if (at === 0) throw new RangeError(`the client core has no room for ${size} bytes`);
  try {
    const space = new Uint8Array(core.memory.buffer, at, size);
    if (typeof bytes === 'number') space.fill(0);
    else space.set(bytes);
    return use(at);
  } finally {
    core.free(at);
  }
}

const encoder = new TextEncoder();

/** The same for texts, each with its terminator. @template T @param {string[]} texts @param {(addresses: number[]) => T} use */
export function lendText(texts, use) {
  const starts = texts.map((_, i) => texts.slice(0, i).reduce((sum, text) => sum + encoder.encode(text).length + 1, 0));
  return lend(encoder.encode(`${texts.join('\0')}\0`), (at) => use(starts.map((start) => at + start)));
}

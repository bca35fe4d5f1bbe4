// Text and lists in the core's memory.

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** @param {DataView} heap @param {number} at */
export function readText(heap, at) {
  let end = at;
  while (heap.getUint8(end) !== 0) end++;
  return end === at ? '' : decoder.decode(new Uint8Array(heap.buffer, at, end - at));
}

/** @template T @param {number} at @param {number} count @param {number} size @param {(at: number) => T} read */
export function readList(at, count, size, read) {
  const list = [];
  for (let i = 0; i < count; i++) list.push(read(at + i * size));
  return list;
}

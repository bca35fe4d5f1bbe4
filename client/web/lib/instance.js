// Loads core.wasm from beside this module. A bundler takes inline.js instead, which the build writes.

/** @param {URL} url @returns {Promise<BufferSource>} */
async function load(url) {
  // In a variable, so that a bundler for browsers does not go looking for it.
  const files = 'node:fs/promises';
  if (url.protocol === 'file:') return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: the status is ${response.status}`);
  return response.arrayBuffer();
}

export default (await WebAssembly.instantiate(await load(new URL('./core.wasm', import.meta.url)))).instance;

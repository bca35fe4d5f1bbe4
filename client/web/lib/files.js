// Gets a client the files that it wants: over HTTP, where a browser keeps them, or else over the game's connection.

/** More would crowd the snapshots on a slow link. */
const FETCHES_MAX = 2;
/** A fetch that gets nothing for this long gives way to the game's connection. */
const SILENCE_MAX_MS = 10000;
const FILE_SIZE_MAX = 32 << 20;

/** Where the server of a WebSocket has its files. Null for any other socket. @param {string | undefined} socketUrl */
export function filesBeside(socketUrl) {
  return socketUrl && /^wss?:/.test(socketUrl) ? new URL('files/', socketUrl.replace('ws', 'http')) : null;
}

export class Fetcher {
  #client;
  #base;
  /** @type {Set<AbortController>} */
  #fetches = new Set();
  #stopped = false;

  /** @param {import('./client.js').Client} client @param {URL | null} base */
  constructor(client, base) {
    this.#client = client;
    this.#base = base;
  }

  /** Starts on whatever the client has come to want. */
  poll() {
    for (let file; !this.#stopped && this.#fetches.size < FETCHES_MAX && (file = this.#client.wantedFile());) {
      if (this.#base) void this.#get(file, new URL(file.hash, this.#base));
      else this.#client.downloadFile(file.hash);
    }
  }

  stop() {
    this.#stopped = true;
    for (const fetching of this.#fetches) fetching.abort();
  }

  /** @param {{hash: string, size: number}} file @param {URL} url */
  async #get({ hash, size }, url) {
    const fetching = new AbortController();
    this.#fetches.add(fetching);
    const bytes = await read(url, size || FILE_SIZE_MAX, fetching).catch(() => null);
    this.#fetches.delete(fetching);
    if (this.#stopped || this.#client.destroyed) return;
    if (!bytes || !this.#client.giveFile(hash, bytes)) this.#client.downloadFile(hash);
    this.poll();
  }
}

/** Null unless it came, and within the limit. @param {URL} url @param {number} sizeMax @param {AbortController} fetching */
async function read(url, sizeMax, fetching) {
  const wait = () => setTimeout(() => fetching.abort(), SILENCE_MAX_MS);
  let timer = wait();
  try {
    const response = await fetch(url, { signal: fetching.signal, priority: 'low' });
    if (!response.ok || !response.body) return null;
    const reader = response.body.getReader();
    const pieces = [];
    for (let size = 0; size <= sizeMax;) {
      const { value } = await reader.read();
      if (!value) return new Uint8Array(await new Blob(pieces).arrayBuffer());
      pieces.push(value);
      size += value.length;
      clearTimeout(timer);
      timer = wait();
    }
    return null;
  } finally {
    clearTimeout(timer);
    fetching.abort();
  }
}

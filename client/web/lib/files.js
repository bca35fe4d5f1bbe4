// Gets a client the files that it wants: from those that the browser has kept, or else over HTTP, or else over the game's
// connection. HTTP shares its link with the snapshots, so it goes in rounds, each of as many bytes as the pace allows.

import { keep, recall } from './kept.js';
import { Pace, REQUEST_SIZE } from './pace.js';

/** As many as a browser makes at once. */
const REQUESTS_MAX = 6;
/** A request that takes this long gives way to the game's connection. */
const REQUEST_MAX_MS = 20000;
const FILE_SIZE_MAX = 32 << 20;

/** @typedef {{hash: string, size: number, bytes?: Uint8Array, got: number}} Download A manifest's size is 0 at first. */

/** Where the server of a WebSocket has its files. Null for any other socket. @param {string | undefined} socketUrl */
export function filesBeside(socketUrl) {
  return socketUrl && /^wss?:/.test(socketUrl) ? new URL('files/', socketUrl.replace('ws', 'http')) : null;
}

export class Fetcher {
  #client;
  #base;
  /** In the manifest's order, which has pictures before sounds. @type {Set<Download>} */
  #downloads = new Set();
  #pace = new Pace();
  #running = false;
  #stopped = false;

  /** @param {import('./client.js').Client} client @param {URL | null} base */
  constructor(client, base) {
    this.#client = client;
    this.#base = base;
  }

  get #over() {
    return this.#stopped || this.#client.destroyed;
  }

  /** Starts on whatever the client has come to want. */
  poll() {
    const wanted = [];
    for (let file; !this.#over && (file = this.#client.wantedFile());) {
      if (this.#base) wanted.push({ hash: file.hash, size: file.size, got: 0 });
      else this.#client.downloadFile(file.hash);
    }
    if (wanted.length > 0) void this.#get(wanted);
  }

  stop() {
    this.#stopped = true;
  }

  /** @param {Download[]} wanted */
  async #get(wanted) {
    const kept = await Promise.all(wanted.map(({ hash }) => recall(hash)));
    if (this.#over) return;
    wanted.forEach((file, i) => (kept[i] && this.#client.giveFile(file.hash, kept[i])) || this.#downloads.add(file));
    this.poll();
    if (this.#running) return;
    this.#running = true;
    while (this.#downloads.size > 0 && !this.#over) await this.#round();
    this.#running = false;
  }

  #round() {
    /** @type {Promise<void>[]} */
    const pieces = [];
    let size = 0;
    // A large one must not keep the small ones that follow it waiting.
    for (const file of [...this.#downloads].slice(0, REQUESTS_MAX).sort((a, b) => a.size - a.got - (b.size - b.got))) {
      const length = Math.min(this.#pace.size - size - REQUEST_SIZE, (file.size || FILE_SIZE_MAX) - file.got);
      if (length <= 0) break;
      size += length + REQUEST_SIZE;
      pieces.push(this.#advance(file, length));
    }
    return this.#pace.time(String(this.#base), Promise.all(pieces));
  }

  /** @param {Download} file @param {number} length */
  async #advance(file, length) {
    const came = await readPiece(`${this.#base}${file.hash}`, file, length).catch(() => 0);
    this.#pace.count(came);
    if (this.#over || (came > 0 && file.got < file.size)) return;
    this.#downloads.delete(file);
    if (came > 0 && file.bytes && this.#client.giveFile(file.hash, file.bytes)) void keep(file.hash, file.bytes);
    else this.#client.downloadFile(file.hash);
    this.poll();
  }
}

/** Adds to the file, and returns how many bytes. @param {string} url @param {Download} file @param {number} length */
async function readPiece(url, file, length) {
  const { status, headers, body } = await fetch(url, {
    headers: { Range: `bytes=${file.got}-${file.got + length - 1}` },
    cache: 'no-store',
    signal: AbortSignal.timeout(REQUEST_MAX_MS),
  });
  file.size ||= Number(headers.get('Content-Range')?.split('/')[1]);
  const [first, end] = [file.got, Math.min(file.got + length, file.size)];
  const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
  // What ignores the range would send the whole file at once.
  if (status !== 206 || !(file.size <= FILE_SIZE_MAX)) return reader.cancel().then(() => 0);
  file.bytes ??= new Uint8Array(file.size);
  for (let part; (part = (await reader.read()).value); file.got += part.length)
    file.bytes.subarray(file.got, end).set(part);
  return file.got - first;
}

// One stay in a room, over as many sockets as it takes: it feeds a client, and reconnects after a drop.

import { Client } from './client.js';
import { Fetcher, filesBeside } from './files.js';

const PING_INTERVAL_MS = 1000;
const SILENT_PINGS_MAX = 8;
const RETRY_FIRST_MS = 250;
const RETRY_LONGEST_MS = 4000;
const UNREACHABLE = 'The server cannot be reached.';

const nowS = () => performance.now() / 1000;

/**
 * @typedef {import('./protocol.js').ServerError} ServerError
 * @typedef {((event: any) => void) | null} Handler
 * @typedef {{binaryType: string, onopen: Handler, onmessage: Handler, onclose: Handler,
 *   send(bytes: Uint8Array<any>): void, close(): void, framed?: boolean, url?: string}} Socket
 *   As much of a WebSocket as a link uses. It is `framed` if its messages are pieces of a stream.
 */

export class Link {
  /** @type {'connecting' | 'open' | 'reconnecting' | 'refused' | 'closed'} */
  state = 'connecting';
  /** Why the last connection ended. @type {ServerError | null} */
  trouble = null;
  attempts = 0;
  bytesInPerS = 0;
  bytesOutPerS = 0;

  /** @type {Socket | null} */
  #socket = null;
  #welcomes = 0;
  /** A latecomer gets a second welcome, with a ship, on the same connection. */
  #shipless = true;
  #silentPings = 0;
  #meter = { sinceMs: performance.now(), bytesIn: 0, bytesOut: 0 };
  #retryTimer = 0;
  #pingTimer;
  #openSocket;
  #fetcher;
  #welcome;

  /**
   * @param {() => Socket} openSocket
   * @param {import('./protocol.js').Hello} hello
   * @param {(client: Client) => void} welcome Is called for each welcome.
   */
  constructor(openSocket, hello, welcome = () => {}) {
    this.#openSocket = openSocket;
    this.#welcome = welcome;
    const socket = openSocket();
    try {
      this.client = new Client(hello, (bytes) => this.#write(bytes), { framed: socket.framed });
    } catch (error) {
      socket.close();
      throw error;
    }
    this.#fetcher = hello.files === false ? null : new Fetcher(this.client, filesBeside(socket.url));
    this.#pingTimer = setInterval(() => this.#beat(), PING_INTERVAL_MS);
    this.#adopt(socket);
  }

  close() {
    this.#hangUp();
    this.#fetcher?.stop();
    clearInterval(this.#pingTimer);
    clearTimeout(this.#retryTimer);
    this.state = 'closed';
  }

  /** @param {Socket} socket */
  #adopt(socket) {
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => this.client.connect();
    socket.onmessage = (event) => this.#read(new Uint8Array(event.data));
    socket.onclose = () => this.#lose(this.#welcomes ? 'The connection was lost.' : UNREACHABLE);
    this.#socket = socket;
    this.#silentPings = 0;
  }

  #hangUp() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.client.disconnect();
  }

  /** @param {Uint8Array} bytes */
  #write(bytes) {
    this.#meter.bytesOut += bytes.length;
    this.#socket?.send(bytes);
  }

  /** @param {Uint8Array} bytes */
  #read(bytes) {
    this.#meter.bytesIn += bytes.length;
    this.#silentPings = 0;
    const going = this.client.receive(bytes, nowS());
    if (going) this.#fetcher?.poll();
    if (going && this.state === 'open' && !this.#shipless) return;
    const { ship, welcomes, errorCode, errorMessage, retry } = this.client.status;
    const welcomed = welcomes > this.#welcomes;
    this.#welcomes = welcomes;
    this.#shipless = ship === 0;
    if (!going) this.#fail({ code: errorCode, message: errorMessage, retry });
    else if (welcomed) this.#accept();
  }

  #accept() {
    this.state = 'open';
    this.trouble = null;
    this.attempts = 0;
    this.#welcome(this.client);
  }

  /** @param {string} message */
  #lose(message) {
    if (this.client.left) return this.close();
    // What the server said as it went explains more than the failed attempts since.
    this.#fail(this.trouble ?? { code: 'lost', message, retry: true });
  }

  /** Somebody who never got in is told at once; only a stay that has begun is kept up. @param {ServerError} error */
  #fail(error) {
    this.trouble = error;
    if (error.retry && this.#welcomes > 0) {
      this.#hangUp();
      this.state = 'reconnecting';
      const waitMs = Math.min(RETRY_LONGEST_MS, RETRY_FIRST_MS * 2 ** this.attempts++);
      // Spread out, so that a restarted server does not get everybody back in one instant.
      this.#retryTimer = setTimeout(() => this.#adopt(this.#openSocket()), waitMs * (0.5 + Math.random() / 2));
    } else {
      this.close();
      this.state = 'refused';
    }
  }

  #beat() {
    const nowMs = performance.now();
    const elapsedS = Math.max(1, nowMs - this.#meter.sinceMs) / 1000;
    this.bytesInPerS = this.#meter.bytesIn / elapsedS;
    this.bytesOutPerS = this.#meter.bytesOut / elapsedS;
    this.#meter = { sinceMs: nowMs, bytesIn: 0, bytesOut: 0 };
    // Counted in pings, not time, because a background tab's timers can sleep for a minute.
    if (this.#socket && ++this.#silentPings > SILENT_PINGS_MAX) this.#lose('The server has stopped answering.');
    else this.client.keepAlive(nowS());
  }
}

/**
 * The list of rooms as a password or a ticket shows it. A failure is a ServerError.
 * @param {() => Socket} openSocket @param {{password?: string, ticket?: string}} secrets
 * @returns {Promise<import('./structs.js').Rooms>}
 */
export function listRooms(openSocket, secrets = {}) {
  const socket = openSocket();
  const client = new Client(secrets, (bytes) => socket.send(bytes), { framed: socket.framed });
  let timer = 0;
  return new Promise((resolve, reject) => {
    const lose = () => reject({ code: 'lost', message: UNREACHABLE, retry: true });
    timer = setTimeout(lose, SILENT_PINGS_MAX * PING_INTERVAL_MS);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => client.askForRooms();
    socket.onclose = lose;
    socket.onmessage = (event) => {
      if (!client.receive(new Uint8Array(event.data), nowS()))
        reject({ code: client.status.errorCode, message: client.status.errorMessage });
      else if (client.rooms) resolve(client.rooms);
    };
  }).finally(() => {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    client.destroy();
  });
}

// One stay in a room, over as many WebSockets as it takes: the hello, pings, and reconnecting with the token.

import { decode, encode } from './msgpack.js';
import { PROTOCOL, Type } from './protocol.js';

const PING_INTERVAL_MS = 1000;
const SILENT_PINGS_MAX = 8;
const RETRY_FIRST_MS = 250;
const RETRY_LONGEST_MS = 4000;
const SNAPSHOT_RATE = 60;

/**
 * @typedef {import('./protocol.js').ServerError} ServerError
 * @typedef {((event: any) => void) | null} Handler
 * @typedef {{binaryType: string, onopen: Handler, onmessage: Handler, onclose: Handler,
 *   send(bytes: Uint8Array<any>): void, close(): void}} Socket As much of a WebSocket as a link uses.
 */

export class Link {
  /** @type {'connecting' | 'open' | 'reconnecting' | 'refused' | 'closed'} */
  state = 'connecting';
  /** Why the last connection ended. @type {ServerError | null} */
  trouble = null;
  /** The last welcome gave a new ship in place of the one that the hello asked back. */
  shipReplaced = false;
  attempts = 0;
  roundTripMs = 0;
  bytesInPerS = 0;
  bytesOutPerS = 0;

  /** @type {Socket | null} */
  #socket = null;
  #welcomed = false;
  #silentPings = 0;
  #meter = { sinceMs: performance.now(), bytesIn: 0, bytesOut: 0 };
  #retryTimer = 0;
  #pingTimer;
  #openSocket;
  #deliver;

  /**
   * @param {() => Socket} openSocket
   * @param {import('./protocol.js').Hello} hello
   * @param {(message: any[]) => void} deliver Gets every message but pings and fatal errors.
   */
  constructor(openSocket, hello, deliver) {
    this.hello = { ...hello };
    this.#openSocket = openSocket;
    this.#deliver = deliver;
    this.#pingTimer = setInterval(() => this.#beat(), PING_INTERVAL_MS);
    this.#connect();
  }

  /** Does nothing between connections. @param {unknown[]} message */
  send(message) {
    if (this.state === 'open') this.#write(message);
  }

  close() {
    this.#hangUp();
    clearInterval(this.#pingTimer);
    clearTimeout(this.#retryTimer);
    this.state = 'closed';
  }

  #connect() {
    const socket = this.#openSocket();
    // The ids keep a rock's looks the same across a seek.
    const wishes = { protocol: PROTOCOL, snapshot_rate: SNAPSHOT_RATE, particles: true, ids: true, predict: true };
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => this.#write([Type.HELLO, { ...wishes, ...this.hello }]);
    socket.onmessage = (event) => this.#read(new Uint8Array(event.data));
    socket.onclose = () => this.#lose(this.#welcomed ? 'The connection was lost.' : 'The server cannot be reached.');
    this.#socket = socket;
    this.#silentPings = 0;
  }

  #hangUp() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {unknown[]} message */
  #write(message) {
    const bytes = encode(message);
    this.#meter.bytesOut += bytes.length;
    this.#socket?.send(bytes);
  }

  /** @param {Uint8Array} bytes */
  #read(bytes) {
    this.#meter.bytesIn += bytes.length;
    this.#silentPings = 0;
    try {
      const message = decode(bytes);
      if (!Array.isArray(message)) throw new Error('the message is not an array');
      this.#handle(message);
    } catch (error) {
      const cause = error instanceof Error ? error.message : error;
      this.#fail({ code: 'unreadable', message: `The server sent something that this client cannot read: ${cause}.` });
    }
  }

  /** @param {any[]} message */
  #handle(message) {
    const [type, body] = message;
    if (type === Type.PING) this.roundTripMs = performance.now() - body;
    else if (type === Type.ERROR && body.fatal !== false) this.#fail(body);
    else {
      if (type === Type.WELCOME) this.#accept(body);
      this.#deliver(message);
    }
  }

  /** @param {import('./protocol.js').Welcome} welcome */
  #accept(welcome) {
    this.shipReplaced = Boolean(this.hello.token) && this.hello.token !== welcome.token;
    this.hello.token = welcome.token;
    // A token is good in only the copy that gave it.
    if (welcome.room) Object.assign(this.hello, { room: welcome.room, any: undefined });
    this.#welcomed = true;
    this.state = 'open';
    this.trouble = null;
    this.attempts = 0;
  }

  /** @param {string} message */
  #lose(message) {
    // What the server said as it went explains more than the failed attempts since.
    this.#fail(this.trouble ?? { code: 'lost', message, retry: true });
  }

  /** Somebody who never got in is told at once; only a stay that has begun is kept up. @param {ServerError} error */
  #fail(error) {
    this.trouble = error;
    if (error.retry && this.#welcomed) {
      this.#hangUp();
      this.state = 'reconnecting';
      const waitMs = Math.min(RETRY_LONGEST_MS, RETRY_FIRST_MS * 2 ** this.attempts++);
      // Spread out, so that a restarted server does not get everybody back in one instant.
      this.#retryTimer = setTimeout(() => this.#connect(), waitMs * (0.5 + Math.random() / 2));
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
    else this.send([Type.PING, Math.floor(nowMs)]);
  }
}

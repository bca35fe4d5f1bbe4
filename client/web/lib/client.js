// A client of the core: the server's bytes and the time go in, and scenes and the bytes to send come out.

import { core, heap, lend, lendText } from './core.js';
import { readScene } from './scene.js';
import * as structs from './structs.js';

/** Every tick of a room at the usual rate, and no more than a screen can show of a faster one. */
const SNAPSHOT_RATE = 60;

const abandoned = new FinalizationRegistry(core.orrc_destroy);

/** @param {import('./protocol.js').Hello} hello @param {boolean} framed */
function create({ predict = true, particles = true, snapshot_rate = SNAPSHOT_RATE, ...rest }, framed) {
  const options = { ...rest, thin: !predict, noBursts: !particles, snapshotRate: snapshot_rate, unframed: !framed };
  const texts = [rest.name, rest.room, rest.password, rest.ticket, rest.token, rest.guest].map((text) => text ?? '');
  if (texts.some((text) => text.includes('\0'))) throw new RangeError('a text of the hello holds a NUL');
  const address = lendText(texts, (addresses) =>
    lend(structs.OptionsLayout.SIZE, (at) => {
      structs.writeOptions(heap(), at, options, (text) => addresses[texts.indexOf(text)]);
      return core.orrc_create(at);
    }),
  );
  if (address === 0) throw new RangeError('a text of the hello is longer than the protocol allows');
  return address;
}

/** Give it times in seconds, all from one clock. orrery_client.h says more of the function behind each method. */
export class Client {
  /** Whether it has given up its ship on this connection. */
  left = false;
  /** Null once bytes have been received since the last frame. @type {number | null} */
  #view = 0;
  /** @type {import('./scene.js').Scene | null} */
  #last = null;
  #handle;
  #send;

  /**
   * @param {import('./protocol.js').Hello} hello @param {(bytes: Uint8Array<any>) => void} send
   * @param {{framed?: boolean}} options With `framed`, bytes are a stream as over TCP. Otherwise each is one message.
   */
  constructor(hello, send, { framed = false } = {}) {
    this.#handle = create(hello, framed);
    this.#send = send;
    abandoned.register(this, this.#handle, this);

    const client = this;
    let enabled = hello.predict ?? true;
    this.predictor = {
      /** The switch. */
      get enabled() {
        return enabled;
      },
      set enabled(on) {
        enabled = on;
        core.orrc_set_predicting(client.#address, Number(on));
      },
      /** Whether the last scene was predicted. */
      get predicting() {
        return client.#last?.predicted ?? false;
      },
    };
  }

  /** Frees its memory in the core now, which otherwise waits for the garbage collector. */
  destroy() {
    abandoned.unregister(this);
    core.orrc_destroy(this.#handle);
    this.#handle = this.#view = 0;
  }

  /** Of the last frame's view in the core, or 0 if it had none. */
  get viewAddress() {
    if (this.#view === null) throw new Error('the last frame is out of date; take another before drawing');
    return this.#view;
  }

  get status() {
    return lend(structs.StatusLayout.SIZE, (at) => {
      core.orrc_read_status(at, this.#address);
      return structs.readStatus(heap(), at);
    });
  }

  /** Call it for each new connection. It sends the hello, which after the first asks for the same ship back. */
  connect() {
    this.left = false;
    this.#call(core.orrc_connect);
  }

  /** Call it on a new connection, in place of `connect`. It shows the hello's password and ticket. */
  askForRooms() {
    this.#call(core.orrc_ask_for_rooms);
  }

  /** Null until the server has answered `askForRooms`. */
  get rooms() {
    const at = core.orrc_read_rooms(this.#address);
    return at ? structs.readRooms(heap(), at) : null;
  }

  /** For a connection that has ended. Nothing is sent until the next. */
  disconnect() {
    this.#call(core.orrc_disconnect);
  }

  /** False if the connection is over, and the status says why. @param {Uint8Array} bytes @param {number} nowS */
  receive(bytes, nowS) {
    this.#view = null;
    return Boolean(lend(bytes, (at) => this.#call(core.orrc_receive, at, bytes.length, nowS)));
  }

  /** Pings if that is due, as `frame` does. @param {number} nowS */
  keepAlive(nowS) {
    this.#call(core.orrc_keep_alive, nowS);
  }

  /** Holds until the next. Call it as often as you like. @param {import('./protocol.js').Intent} intent @param {number} nowS */
  steer(intent, nowS) {
    lend(structs.InputLayout.SIZE, (at) => {
      structs.writeInput(heap(), at, intent);
      this.#call(core.orrc_steer, at, nowS);
    });
  }

  /**
   * The scene at this time; null until the first snapshot, and for a moment after a jump in time. @param {number} nowS
   * @param {{brief?: boolean}} options For a HUD beside the picture: no bursts, and no entities but the ships.
   */
  frame(nowS, { brief = false } = {}) {
    const at = core.orrc_frame(this.#address, nowS);
    const scene = at ? (this.#last = readScene(heap(), at, this.#last, brief)) : null;
    this.#view = at;
    this.#flush();
    return scene;
  }

  /** Answers the last scene's question. @param {number} choice From 1. */
  choose(choice) {
    this.#call(core.orrc_choose, BigInt(choice));
  }

  /** Frees the ship at once, where hanging up leaves it waiting. */
  leave() {
    this.left = true;
    this.#call(core.orrc_leave);
  }

  /** A spectator's camera. @param {number | {x: number, y: number}} target A ship, 0 for the first, or a place. */
  look(target) {
    if (typeof target === 'number') this.#call(core.orrc_follow, BigInt(target));
    else this.#call(core.orrc_look, 0n, target.x, target.y);
  }

  /** For the program that directs the match. False if it is too long. @param {string} text */
  sendMessage(text) {
    return !text.includes('\0') && Boolean(lendText([text], ([at]) => this.#call(core.orrc_send_message, at)));
  }

  /** The next of the game's files that it lacks, each only once; or null. Give it the file, or have it download that. */
  wantedFile() {
    const at = core.orrc_wanted_file(this.#address);
    return at ? structs.readFile(heap(), at) : null;
  }

  /** False if the bytes do not have that hash. @param {string} hash @param {Uint8Array} bytes */
  giveFile(hash, bytes) {
    this.#view = null;
    const give = (/** @type {number} */ name) =>
      lend(bytes, (at) => core.orrc_give_file(this.#address, name, at, bytes.length));
    return Boolean(lendText([hash], ([name]) => give(name)));
  }

  /** Over the game's connection. @param {string} hash */
  downloadFile(hash) {
    lendText([hash], ([name]) => core.orrc_download_file(this.#address, name));
  }

  /** A copy of a file that the last frame lists; null until it has come. @param {string} hash */
  fileBytes(hash) {
    const at = this.viewAddress;
    const file = at ? [this.#last?.manifest, ...(this.#last?.files ?? [])].find((one) => one?.hash === hash) : null;
    return file?.data ? new Uint8Array(core.memory.buffer, file.data, file.size).slice() : null;
  }

  get destroyed() {
    return this.#handle === 0;
  }

  /** A line of chat. False if it is too long. @param {string} text @param {{team?: boolean}} options */
  say(text, { team = false } = {}) {
    return !text.includes('\0') && Boolean(lendText([text], ([at]) => this.#call(core.orrc_say, at, Number(team))));
  }

  /** Leaves a ship's lines out of later scenes, or lets them in again. @param {number} ship */
  mute(ship, muted = true) {
    this.#call(core.orrc_mute, BigInt(ship), Number(muted));
  }

  /** @param {number} ship */
  isMuted(ship) {
    return Boolean(this.#call(core.orrc_is_muted, BigInt(ship)));
  }

  /** Drives a served replay, in the order of the keys here. @param {{seek?: number, speed?: number, paused?: boolean, step?: number}} request */
  play({ seek, speed, paused, step }) {
    if (seek !== undefined) this.#call(core.orrc_seek, BigInt(Math.round(seek)));
    if (speed !== undefined) this.#call(core.orrc_set_speed, speed);
    if (paused !== undefined) this.#call(core.orrc_set_paused, Number(paused));
    if (step !== undefined) this.#call(core.orrc_step, BigInt(Math.round(step)));
  }

  /** As it will be once the server has done all that `play` asked. */
  get askedPlayback() {
    return lend(structs.PlaybackLayout.SIZE, (at) => {
      core.orrc_asked_playback(at, this.#address);
      return structs.readPlayback(heap(), at);
    });
  }

  get #address() {
    if (this.#handle === 0) throw new Error('this client has been destroyed');
    return this.#handle;
  }

  /** @template {unknown[]} A @template R @param {(client: number, ...rest: A) => R} method @param {A} rest */
  #call(method, ...rest) {
    const result = method(this.#address, ...rest);
    this.#flush();
    return result;
  }

  #flush() {
    for (let bytes; (bytes = this.#takeOutput());) this.#send(bytes);
  }

  #takeOutput() {
    return lend(structs.BytesLayout.SIZE, (at) => {
      core.orrc_output(at, this.#address);
      const [data, size] = [structs.BytesLayout.data, structs.BytesLayout.size].map((member) =>
        heap().getUint32(at + member, true),
      );
      if (size === 0) return null;
      const bytes = new Uint8Array(core.memory.buffer, data, size).slice();
      core.orrc_sent(this.#address, size);
      return bytes;
    });
  }
}

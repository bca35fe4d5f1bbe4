// Decodes the game's images and sounds as they come, and tells the picture of each.

import { readText } from '../lib/heap.js';
import { AssetLayout as Asset, DrawDataLayout as Data, ORRC_IMAGE, ORRC_SOUND } from '../lib/structs.js';

const SAMPLE_RATE = 48000;

/** @param {number} kind @param {ArrayBuffer} bytes @returns {Promise<ImageBitmap | AudioBuffer>} */
async function decode(kind, bytes) {
  if (kind === ORRC_IMAGE) return createImageBitmap(new Blob([bytes]), { colorSpaceConversion: 'none' });
  // A context that plays may only be started by a gesture.
  return new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes);
}

export class Assets {
  /** Whether the game has any sound. */
  audible = false;
  /** @typedef {{decoded?: ImageBitmap | AudioBuffer}} Entry It stays empty if its file cannot be decoded. */
  /** By their hashes, and by their numbers. @type {Map<string, Entry>} */
  #known = new Map();
  /** @type {(Entry | undefined)[]} */
  #listed = [];
  #revision = 0;
  #picture;

  /** @param {import('../lib/picture.js').Picture} picture */
  constructor(picture) {
    this.#picture = picture;
  }

  /** @param {number} number */
  image(number) {
    return /** @type {ImageBitmap} */ (this.#listed[number]?.decoded);
  }

  /** @param {number} number */
  sound(number) {
    return /** @type {AudioBuffer} */ (this.#listed[number]?.decoded);
  }

  /** Call it before painting. It does not call the core, so `heap` stays good. @param {DataView} heap @param {number} data */
  update(heap, data) {
    const word = (/** @type {number} */ at) => heap.getUint32(at, true);
    if (this.#revision === word(data + Data.assetRevision)) return;
    this.#revision = word(data + Data.assetRevision);
    const before = this.#known;
    this.#known = new Map();
    this.audible = false;
    this.#listed = Array.from({ length: word(data + Data.assetCount) }, (_, number) => {
      const at = word(data + Data.assets) + number * Asset.SIZE;
      const [kind, hash, first] = [word(at + Asset.kind), readText(heap, word(at + Asset.hash)), word(at + Asset.data)];
      if (kind !== ORRC_IMAGE && kind !== ORRC_SOUND) return undefined;
      this.audible ||= kind === ORRC_SOUND;
      const bytes = () => /** @type {ArrayBuffer} */ (heap.buffer.slice(first, first + word(at + Asset.size)));
      const entry = this.#known.get(hash) ?? before.get(hash) ?? this.#start(kind, hash, bytes());
      if (entry.decoded) queueMicrotask(() => this.#picture.ready(hash));
      this.#known.set(hash, entry);
      return entry;
    });
  }

  /** @param {number} kind @param {string} hash @param {ArrayBuffer} bytes */
  #start(kind, hash, bytes) {
    /** @type {Entry} */
    const entry = {};
    decode(kind, bytes).then(
      (decoded) => {
        entry.decoded = decoded;
        if (this.#known.get(hash) === entry) this.#picture.ready(hash);
      },
      (error) => console.warn(`cannot decode the file ${hash}: ${error}`),
    );
    return entry;
  }
}

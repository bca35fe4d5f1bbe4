// The core's picture, and the solid of a rock. orrery_picture.h says what each member means.

import { core, heap, lend, lendText } from './core.js';
import { readList } from './heap.js';
import * as structs from './structs.js';

/**
 * @typedef {Omit<structs.DrawList, 'text'> & {text: Uint8Array}} DrawList
 * @typedef {Omit<structs.Asset, 'data'> & {data: Uint8Array}} Asset
 * @typedef {Omit<structs.DrawData, 'world' | 'minimap' | 'stamps' | 'assets'> &
 *   {world: DrawList, minimap: DrawList, stamps: DrawList[], assets: Asset[]}} DrawData
 * @typedef {import('./client.js').Client} Client
 */

/** The kinds of shape. */
export const Shape = Object.freeze({
  POLYGON: structs.ORRC_POLYGON,
  LINE: structs.ORRC_LINE,
  CIRCLE: structs.ORRC_CIRCLE,
  BOX: structs.ORRC_BOX,
  GLOW: structs.ORRC_GLOW,
  TEXT: structs.ORRC_TEXT,
  STAMP: structs.ORRC_STAMP,
  QUADS: structs.ORRC_QUADS,
});

/** The kinds of asset. */
export const Media = Object.freeze({ IMAGE: structs.ORRC_IMAGE, SOUND: structs.ORRC_SOUND });

const abandoned = new FinalizationRegistry(core.orrc_picture_destroy);

/** @param {structs.DrawList} list @returns {DrawList} */
const withBytes = (list) => ({ ...list, text: Uint8Array.from(list.text) });

/** With copies of their bytes. @param {DataView} memory @param {number} data @returns {Asset[]} */
function readAssets(memory, data) {
  const { AssetLayout: Asset, DrawDataLayout: Data } = structs;
  const word = (/** @type {number} */ at) => memory.getUint32(at, true);
  return readList(word(data + Data.assets), word(data + Data.assetCount), Asset.SIZE, (at) => ({
    ...structs.readAsset(memory, at, { data: [] }),
    data: new Uint8Array(memory.buffer, word(at + Asset.data), word(at + Asset.size)).slice(),
  }));
}

export class Picture {
  #handle = core.orrc_picture_create();
  /** @type {DrawData | null} */
  #last = null;

  constructor() {
    abandoned.register(this, this.#handle);
  }

  /**
   * Call it once after each of the client's frames. Without a client or a scene there is only the sky.
   * @param {Client | null} client @param {Partial<structs.Window>} window @returns {DrawData}
   */
  draw(client, window) {
    const at = this.drawInPlace(client, window);
    const memory = heap();
    const { stampRevision, stampCount } = structs.DrawDataLayout;
    const same =
      this.#last?.stampRevision === memory.getUint32(at + stampRevision, true) &&
      this.#last.stamps.length === memory.getUint32(at + stampCount, true);
    const data = structs.readDrawData(memory, at, { assets: [], stamps: same ? [] : undefined });
    const stamps = same && this.#last ? this.#last.stamps : data.stamps.map(withBytes);
    const assets = this.#last?.assetRevision === data.assetRevision ? this.#last.assets : readAssets(memory, at);
    return (this.#last = { ...data, world: withBytes(data.world), minimap: withBytes(data.minimap), stamps, assets });
  }

  /** Says that you have decoded an asset. @param {string} hash */
  ready(hash) {
    lendText([hash], ([at]) => core.orrc_picture_ready(this.#handle, at));
  }

  /**
   * The same, left in the core's memory for the page's own painter. Returns its address.
   * @param {Client | null} client @param {Partial<structs.Window>} window
   */
  drawInPlace(client, window) {
    return lend(structs.WindowLayout.SIZE, (at) => {
      structs.writeWindow(heap(), at, window);
      return core.orrc_picture_draw(this.#handle, client?.viewAddress ?? 0, at);
    });
  }
}

/**
 * The solid of an asteroid, within the box from -1 to 1: scale it by the half extents and turn it. Each vertex is x, y
 * and z, and each face is three indices. @param {number} id
 */
export function rockMesh(id) {
  const { ORRC_ROCK_VERTICES: ROCK_VERTICES, ORRC_ROCK_FACES: ROCK_FACES } = structs;
  const facesAt = 3 * ROCK_VERTICES * Float64Array.BYTES_PER_ELEMENT;
  return lend(facesAt + 3 * ROCK_FACES, (at) => {
    core.orrc_rock_mesh(BigInt(id), at, at + facesAt);
    const triples = (/** @type {Float64Array | Uint8Array} */ flat) =>
      Array.from({ length: flat.length / 3 }, (_, i) => [...flat.subarray(3 * i, 3 * i + 3)]);
    return {
      vertices: triples(new Float64Array(core.memory.buffer, at, 3 * ROCK_VERTICES)),
      faces: triples(new Uint8Array(core.memory.buffer, at + facesAt, 3 * ROCK_FACES)),
    };
  });
}

// The part of msgpack that the protocol uses: everything but `ext`. The page has no build step and loads nothing from
// elsewhere, so it carries its own codec; the tests hold it to the reference library.

const DEPTH_MAX = 16;
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const utf8Encoder = new TextEncoder();

class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.offset = 0;
  }

  /** @param {number} size */
  need(size) {
    if (size > this.bytes.length - this.offset) throw new Error(`the message is cut short at byte ${this.offset}`);
  }

  /** Passes over some bytes, and returns where they start. @param {number} size */
  take(size) {
    this.need(size);
    this.offset += size;
    return this.offset - size;
  }

  /** @param {number} size */
  slice(size) {
    return this.bytes.subarray(this.take(size), this.offset);
  }

  /** @param {number} size */
  unsigned(size) {
    let value = 0;
    for (let at = this.take(size); at < this.offset; at++) value = value * 256 + this.bytes[at];
    return value;
  }

  /** @param {number} size */
  signed(size) {
    const start = this.take(size);
    let value = this.view.getInt8(start);
    for (let at = start + 1; at < this.offset; at++) value = value * 256 + this.bytes[at];
    return value;
  }

  /** @param {number} count @param {number} depth @returns {unknown[]} */
  array(count, depth) {
    if (depth >= DEPTH_MAX) throw new Error(`the message nests deeper than ${DEPTH_MAX} at byte ${this.offset}`);
    this.need(count);
    const items = [];
    while (items.length < count) items.push(this.value(depth + 1));
    return items;
  }

  /** @param {number} count @param {number} depth */
  map(count, depth) {
    const items = this.array(2 * count, depth);
    // Unlike an assignment, fromEntries takes "__proto__" for a key like any other.
    return Object.fromEntries(Array.from({ length: count }, (_, i) => [items[2 * i], items[2 * i + 1]]));
  }

  /** @param {number} depth @returns {unknown} */
  value(depth) {
    const tag = this.bytes[this.take(1)];
    if (tag < 0x80) return tag;
    if (tag >= 0xe0) return tag - 256;
    if (tag < 0x90) return this.map(tag - 0x80, depth);
    if (tag < 0xa0) return this.array(tag - 0x90, depth);
    if (tag < 0xc0) return utf8Decoder.decode(this.slice(tag - 0xa0));
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag >= 0xc4 && tag <= 0xc6) return this.slice(this.unsigned(1 << (tag - 0xc4)));
    if (tag === 0xca) return this.view.getFloat32(this.take(4));
    if (tag === 0xcb) return this.view.getFloat64(this.take(8));
    if (tag >= 0xcc && tag <= 0xcf) return this.unsigned(1 << (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd3) return this.signed(1 << (tag - 0xd0));
    if (tag >= 0xd9 && tag <= 0xdb) return utf8Decoder.decode(this.slice(this.unsigned(1 << (tag - 0xd9))));
    if (tag === 0xdc || tag === 0xdd) return this.array(this.unsigned(2 << (tag - 0xdc)), depth);
    if (tag === 0xde || tag === 0xdf) return this.map(this.unsigned(2 << (tag - 0xde)), depth);
    throw new Error(`byte ${this.offset - 1} is 0x${tag.toString(16)}, which the protocol does not use`);
  }
}

/** Throws unless the bytes are exactly one value. @param {Uint8Array} bytes @returns {unknown} */
export function decode(bytes) {
  const reader = new Reader(bytes);
  const value = reader.value(0);
  if (reader.offset < bytes.length) throw new Error(`the message goes on after its end, at byte ${reader.offset}`);
  return value;
}

/** @param {number[]} out @param {number} tag @param {number} value @param {number} size */
function putTagged(out, tag, value, size) {
  out.push(tag);
  for (let shift = 8 * (size - 1); shift >= 0; shift -= 8) out.push((value >>> shift) & 0xff);
}

/** @param {number[]} out @param {number} value */
function putNumber(out, value) {
  if (!Number.isInteger(value) || value < -128 || value >= 2 ** 32) {
    const view = new DataView(new ArrayBuffer(8));
    view.setFloat64(0, value);
    out.push(0xcb, ...new Uint8Array(view.buffer));
  } else if (value < 0) putTagged(out, 0xd0, value, 1);
  else if (value < 128) out.push(value);
  else if (value < 2 ** 16) putTagged(out, 0xcd, value, 2);
  else putTagged(out, 0xce, value, 4);
}

/** @param {number[]} out @param {unknown} value */
function put(out, value) {
  if (value === null || value === undefined) out.push(0xc0);
  else if (typeof value === 'boolean') out.push(value ? 0xc3 : 0xc2);
  else if (typeof value === 'number') putNumber(out, value);
  else if (typeof value === 'string') {
    const bytes = utf8Encoder.encode(value);
    putTagged(out, 0xdb, bytes.length, 4);
    for (const byte of bytes) out.push(byte);
  } else if (Array.isArray(value)) {
    if (value.length < 16) out.push(0x90 + value.length);
    else putTagged(out, 0xdd, value.length, 4);
    for (const item of value) put(out, item);
  } else {
    const entries = Object.entries(value);
    putTagged(out, 0xdf, entries.length, 4);
    for (const item of entries.flat()) put(out, item);
  }
}

/** @param {unknown} value */
export function encode(value) {
  /** @type {number[]} */
  const out = [];
  put(out, value);
  return Uint8Array.from(out);
}

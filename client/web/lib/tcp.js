// The game's TCP port, for a runtime that has one.

const HEADER_SIZE = 4;
const BODY_MAX = 32 * 1024 * 1024;

/**
 * Makes what Node's `net.connect` returns look like a WebSocket.
 * @param {{on(event: string, listener: (data: any) => void): unknown, write(bytes: Uint8Array): unknown,
 *   destroySoon(): unknown, setNoDelay(on: boolean): unknown}} stream
 */
export function overTcp(stream) {
  /** @type {import('./link.js').Socket} */
  const socket = {
    binaryType: 'arraybuffer',
    onopen: null,
    onmessage: null,
    onclose: null,
    // The server goes on streaming to a client that has only ended its own side.
    close: () => void stream.destroySoon(),
    send(body) {
      const frame = new Uint8Array(HEADER_SIZE + body.length);
      new DataView(frame.buffer).setUint32(0, body.length);
      frame.set(body, HEADER_SIZE);
      stream.write(frame);
    },
  };
  let unread = new Uint8Array();
  stream.setNoDelay(true);
  stream.on('connect', () => socket.onopen?.({}));
  stream.on('error', () => {}); // A close follows.
  stream.on('close', () => socket.onclose?.({}));
  stream.on('data', (/** @type {Uint8Array} */ bytes) => {
    const joined = new Uint8Array(unread.length + bytes.length);
    joined.set(unread);
    joined.set(bytes, unread.length);
    for (unread = joined; unread.length >= HEADER_SIZE;) {
      const end = HEADER_SIZE + new DataView(unread.buffer, unread.byteOffset).getUint32(0);
      // What is too long to be a frame is handed on as an empty one, which the link refuses.
      const size = end > HEADER_SIZE + BODY_MAX ? 0 : end;
      if (unread.length < size) break;
      socket.onmessage?.({ data: unread.slice(HEADER_SIZE, size).buffer });
      unread = unread.subarray(size || unread.length);
    }
  });
  return socket;
}

// The game's TCP port, for a runtime that has one.

/**
 * Makes what Node's `net.connect` returns look like a WebSocket.
 * @param {{on(event: string, listener: (data: any) => void): unknown, write(bytes: Uint8Array): unknown,
 *   destroySoon(): unknown, setNoDelay(on: boolean): unknown}} stream
 */
export function overTcp(stream) {
  /** @type {import('./link.js').Socket} */
  const socket = {
    framed: true,
    binaryType: 'arraybuffer',
    onopen: null,
    onmessage: null,
    onclose: null,
    // The server goes on streaming to a client that has only ended its own side.
    close: () => void stream.destroySoon(),
    send: (bytes) => void stream.write(bytes),
  };
  stream.setNoDelay(true);
  stream.on('connect', () => socket.onopen?.({}));
  stream.on('error', () => {}); // A close follows.
  stream.on('close', () => socket.onclose?.({}));
  stream.on('data', (data) => socket.onmessage?.({ data }));
  return socket;
}

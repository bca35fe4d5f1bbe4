// Loopback proxies to stand between the page and the daemon.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

/** A number from 0 up to 1 that looks random, and is the same for the same two integers. */
const noise = (seed, index) => createHash('sha256').update(`${seed} ${index}`).digest().readUInt32BE() / 2 ** 32;

const connectTo = (address) => connect(Number(address.split(':')[1]), '127.0.0.1').setNoDelay();

async function listen(test, server) {
  const sockets = new Set();
  const cut = () => sockets.forEach((socket) => socket.destroy());
  const sever = () => {
    cut();
    server.on('connection', cut);
    return () => server.off('connection', cut);
  };
  server.on('connection', (socket) => sockets.add(socket.setNoDelay()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => {
    server.close();
    cut();
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, cut, sever };
}

/** Passes bytes on late but in order, as TCP over a bad line does. */
function relayLate(from, to, delayMs) {
  let sent = Promise.resolve();
  const later = (action) => {
    const due = new Promise((resolve) => setTimeout(resolve, delayMs()));
    sent = Promise.all([sent, due]).then(action);
  };
  from.on('data', (bytes) => later(() => to.write(bytes)));
  from.on('close', () => later(() => to.end()));
  from.on('error', () => from.destroy());
}

/**
 * Delays each way by `delayMs`, give or take `jitterMs`. `cut()` drops every connection. `sever()` drops new ones too,
 * until the function that it returns is called.
 */
export function badLine(test, address, { delayMs = 0, jitterMs = 0 } = {}) {
  let draws = 0;
  const draw = () => delayMs + jitterMs * (2 * noise(1, draws++) - 1);
  const server = createServer((page) => {
    const daemon = connectTo(address);
    relayLate(page, daemon, draw);
    relayLate(daemon, page, draw);
  });
  return listen(test, server);
}

/**
 * Every connection's answers share one queue, as in a modem, and then take `delayMs`. `waits` gets the milliseconds of
 * other connections' bytes that each message of a WebSocket finds ahead of it. The page's own code passes at once.
 */
export async function narrowLine(test, address, { bytesPerMs, delayMs }) {
  const PACKET_SIZE = 1400;
  const waits = [];
  let [freeMs, filesFreeMs] = [0, 0];
  const server = createServer((page) => {
    const daemon = connectTo(address);
    let [path, sent] = ['', Promise.resolve()];
    page.on('data', (bytes) => (path = /^GET (\S+)/.exec(bytes)?.[1] ?? path));
    daemon.on('data', (bytes) => {
      const [nowMs, isGame, isFile] = [performance.now(), path.startsWith('/ws'), path.startsWith('/files/')];
      if (!isGame && !isFile) return void page.write(bytes);
      if (isGame) waits.push(Math.max(0, filesFreeMs - nowMs));
      for (let at = 0; at < bytes.length; at += PACKET_SIZE) {
        const packet = bytes.subarray(at, at + PACKET_SIZE);
        freeMs = Math.max(freeMs, nowMs) + packet.length / bytesPerMs;
        const due = new Promise((resolve) => setTimeout(resolve, freeMs - nowMs + delayMs));
        sent = Promise.all([sent, due]).then(() => page.write(packet));
      }
      if (isFile) filesFreeMs = freeMs;
    });
    daemon.on('close', () => sent.then(() => page.end())).on('error', () => page.destroy());
    pipeline(page, daemon, () => {});
  });
  return { ...(await listen(test, server)), waits };
}

/** Serves the daemon under a path, and nothing outside it. `heard` is given each path and its answer. */
export function underPath(test, address, prefix, heard = () => {}) {
  const strip = (path) => (path.startsWith(prefix) ? path.slice(prefix.length - 1) : '/outside-the-prefix');
  const server = createHttpServer((incoming, response) => {
    const upstream = request(`http://${address}${strip(incoming.url)}`, { headers: incoming.headers }, (answer) => {
      heard(strip(incoming.url), answer);
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    upstream.on('error', () => response.destroy()).end();
  });
  server.on('upgrade', (incoming, page) => {
    const daemon = connectTo(address);
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    daemon.write(`GET ${strip(incoming.url)} HTTP/1.1\r\n${headers.join('')}\r\n`);
    pipeline(page, daemon, page, () => {});
  });
  return listen(test, server);
}

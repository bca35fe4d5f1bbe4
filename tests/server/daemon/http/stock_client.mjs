// Talks to the server at the given address with Node's own fetch and WebSocket, and prints what it sees.
const address = process.argv[2];
console.log((await (await fetch(`http://${address}/healthz`)).text()).trim());

const socket = new WebSocket(`ws://${address}/ws`, 'binary');
socket.binaryType = 'arraybuffer';
socket.onopen = () => socket.send(Buffer.from('\x92\x01\x81\xa8protocol\x01', 'latin1'));
socket.onmessage = ({ data }) => {
  console.log('message', new Uint8Array(data)[1], socket.protocol);
  socket.onmessage = null;
  socket.close(1000);
};
socket.onclose = ({ code, wasClean }) => console.log('closed', code, wasClean);

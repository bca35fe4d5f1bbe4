// Flies in a circle for three seconds with the orrery-client package, and prints what it would draw.
//
//     node fly.mjs 127.0.0.1 7777
//
// In a browser, open the socket with `() => new WebSocket('ws://127.0.0.1:7778/ws')` instead.
import { createConnection } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

import { Button, connect, overTcp } from 'orrery-client';

const [host = '127.0.0.1', port = 7777] = process.argv.slice(2);
const stay = connect(() => overTcp(createConnection(Number(port), host)), { name: 'Ada' });

for (let lines = 0, printS = 0; lines < 6; await sleep(16)) {
  if (stay.link.state === 'refused') throw new Error(stay.link.trouble?.message);
  const nowS = performance.now() / 1000;
  stay.client?.steer({ moveX: Math.cos(nowS), moveY: Math.sin(nowS), aim: nowS, buttons: Button.FIRE }, nowS);
  const scene = stay.client?.frame(nowS);
  if (!scene?.followed || nowS < printS) continue;
  const { x, y } = scene.followed.pose;
  const how = stay.client?.predictor.predicting ? 'predicted' : 'as last heard';
  console.log(`tick ${scene.poseTick.toFixed(1)}: at ${x.toFixed(0)}, ${y.toFixed(0)}, ${how}`);
  printS = nowS + 0.5;
  lines++;
}
stay.link.close();

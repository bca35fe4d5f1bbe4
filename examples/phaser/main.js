// Plays in Phaser: the arrows fly, the mouse aims and its button fires. In a copy of this folder:
//
//     npm install phaser esbuild /usr/local/share/orrery/orrery-client.tgz
//     orrery serve --bots 3 --set server.origins=http://127.0.0.1:8000 &
//     npm start
//
// Then open http://127.0.0.1:8000/, with ?server=HOST:PORT for another server.
import { Button, connect } from 'orrery-client';
import Phaser from 'phaser';

const COLOURS = { ship: 0xff5050, orb: 0x50ff90, bullet: 0xffff80, asteroid: 0x808090 };
const OWN_COLOUR = 0x40c0ff;
const RADIUS_MIN = 5; // A bullet may be a point.
const server = new URLSearchParams(location.search).get('server') ?? '127.0.0.1:7778';

class Arena extends Phaser.Scene {
  create() {
    this.stay = connect(() => new WebSocket(`ws://${server}/ws`), { name: 'Ada', files: false });
    this.keys = this.input.keyboard.createCursorKeys();
    this.pen = this.add.graphics();
    this.words = this.add.text(8, 8, '');
  }

  update() {
    const { client, link } = this.stay;
    const { keys, pen } = this;
    const { width, height } = this.scale;
    const pointer = this.input.activePointer;
    const nowS = performance.now() / 1000;
    const scene = client?.frame(nowS);
    this.words.setText(link.trouble?.message ?? (scene ? `Score ${scene.score}` : 'Connecting'));
    if (!scene) return;

    const zoom = Math.max(width / scene.width, height / scene.height);
    const aim = Math.atan2(pointer.y - height / 2 - scene.ownDy * zoom, pointer.x - width / 2 - scene.ownDx * zoom);
    const [moveX, moveY] = [keys.right.isDown - keys.left.isDown, keys.down.isDown - keys.up.isDown];
    client.steer({ moveX, moveY, aim, buttons: pointer.isDown ? Button.FIRE : 0 }, nowS);

    pen.clear().setScale(zoom);
    pen.setPosition(width / 2 - scene.centre.x * zoom, height / 2 - scene.centre.y * zoom);
    for (const [kind, entities] of Object.entries(scene.entities)) {
      for (const { id, pose } of entities) {
        if (pose.hidden || kind === 'zone' || (kind === 'ship' && !pose.alive)) continue;
        pen.fillStyle(kind === 'ship' && id === scene.own ? OWN_COLOUR : (COLOURS[kind] ?? 0x505060));
        const corners = pose.corners.flatMap((x, i, all) => (i % 2 ? [] : { x: pose.x + x, y: pose.y + all[i + 1] }));
        if (corners.length) pen.fillPoints(corners, true);
        else pen.fillCircle(pose.x, pose.y, Math.max(pose.radius, RADIUS_MIN));
      }
    }
  }
}

new Phaser.Game({ width: 800, height: 450, scale: { mode: Phaser.Scale.FIT }, scene: Arena });

// The unpacked Godot kit, which is in the folder KITS. play.gd plays its example against the daemon.
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, before, test } from 'node:test';
import { promisify } from 'node:util';

import { folderOf, png, wav } from '../web/support/art.js';
import { serve } from '../web/support/daemon.js';

const project = `${process.env.KITS}/orrery-godot`;
const home = `${process.env.KITS}/godot-home`;
const env = { ...process.env, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };
const run = (...words) => promisify(execFile)(words[0], words.slice(1), { env, cwd: project, timeout: 600_000 });
const skip = spawnSync('sh', ['-c', 'command -v godot']).status !== 0 && 'SKIPPED: there is no `godot` on the path';

const GAME = `config = {
  sprites = {hero = {file = "hero.png", size = 80, facing = "upright"}},
  sounds = {bang = {file = "bang.wav", event = "use", ability = "default"}},
  ship = {sprite = "hero"}, actors = {rat = {speed = 0, radius = 20, hp = 1e6, color = {255, 255, 0}}},
}
function on.join(event)
  local visits = (event.saved.visits or 0) + 1
  cmd.save{ship = event.ship, data = {visits = visits}}
  cmd.ask{ship = event.ship, key = "pet", text = "Visit " .. visits, choices = {"cat", "rat"}}
end
function on.choice(event)
  local ship = world.ship(event.ship)
  cmd.spawn_actor{type = event.text, x = ship.x + 200, y = ship.y}
end
function on.say(event)
  for _, actor in ipairs(world.actors()) do cmd.remove{kind = "actor", id = actor.id} end
  cmd.say{from = event.ship, text = event.text}
end`;

/** Plays, and does to the server what the script asks. */
async function play(t, addressOf, ...godot) {
  const hero = png(2, 2, (x) => (x ? [0, 0, 255, 255] : [255, 0, 0, 255]));
  const folder = folderOf(t, { 'game.lua': GAME, 'hero.png': hero, 'bang.wav': wav(0.125) });
  const daemon = await serve(t, { flags: ['--mode', `${folder}/game.lua`] });
  const status = await daemon.admin('status');
  daemon.listen = status.listen;
  const playing = run(...godot, '--script', resolve('tests/client/kits/play.gd'), '--', addressOf(status));
  createInterface(playing.child.stdout).on('line', async (line) => {
    const [verb, ship] = line.split(' ');
    if (verb === 'stop') await daemon.stop();
    if (verb === 'start') await daemon.closed.then(() => daemon.start());
    if (verb === 'kick') await daemon.admin('kick', { ship: Number(ship), reason: 'Out you go' });
  });
  const { stdout, stderr } = await playing;
  assert.doesNotMatch(stderr, /ERROR/);
  assert.match(stdout, /^played$/m);
}

describe('the Godot add-on', { skip }, () => {
  before(() => run('godot', '--headless', '--import'));

  test('plays over TCP, with no screen', (t) => play(t, (status) => status.listen, 'godot', '--headless'));

  test('plays over a WebSocket, and paints', (t) => {
    const godot = ['xvfb-run', '-a', 'godot', '--audio-driver', 'Dummy', '--resolution', '480x270'];
    return play(t, (status) => `ws://${status.http}/ws`, ...godot);
  });
});

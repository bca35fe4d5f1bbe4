// The unpacked C# kit, which is in the folder KITS, under Mono and against the daemon.
import assert from 'node:assert/strict';
import { execFile, execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { folderOf, png, wav } from '../web/support/art.js';
import { EMPTY_WORLD, serve } from '../web/support/daemon.js';
import { badLine } from '../web/support/proxy.js';
import { until } from '../web/support/until.js';

const cwd = `${process.env.KITS}/orrery-csharp`;
const run = (command) => promisify(execFile)('sh', ['-c', command], { cwd });
const GAME = `config = {
  sprites = {hero = {file = "hero.png"}}, sounds = {tick = {file = "tick.wav"}},
  ship = {sprite = "hero"}, game = {chat = "all"},
}
function on.tick()
  if world.tick() % 6 == 0 then cmd.sound{sound = "tick", volume = 0.5} end
end`;

test('the example flies, by the command at its top', async (t) => {
  const { listen } = await (await serve(t)).admin('status');
  const [command] = readFileSync(`${cwd}/Fly.cs`, 'utf8').match(/mcs .*/);
  const { stdout } = await run(command.replace('127.0.0.1 7777', listen.replace(':', ' ')));
  assert.match(stdout, /predicted/);
  assert.ok(new Set(stdout.match(/at \d+, \d+/g)).size > 1, stdout);
});

test("the guide's code compiles", async () => {
  const [, using, body] = readFileSync(`${cwd}/README.md`, 'utf8').match(/```csharp\n(.*?;)(.*?)```/s);
  const game = `static double moveX, moveY, aim; static bool firing;
    static void DrawShip(params double[] all) {} static void Explode(params double[] all) {}`;
  writeFileSync(`${cwd}/Guide.cs`, `${using} class Guide { ${game} static void Main() { ${body} } }`);
  await run('mcs -unsafe -langversion:7.2 -out:guide.exe Guide.cs Orrery/*.cs >&2');
});

test('a program steers, talks, draws art, allocates nothing, and gets its ship back after a drop', async (t) => {
  const folder = folderOf(t, { 'game.lua': GAME, 'hero.png': png(6, 4, () => [0, 0, 0, 255]), 'tick.wav': wav(0.125) });
  const daemon = await serve(t, { set: EMPTY_WORLD, flags: ['--mode', `${folder}/game.lua`] });
  const line = await badLine(t, (await daemon.admin('status')).listen);
  const source = resolve('tests/client/kits/Play.cs');
  execSync(`mcs -unsafe -langversion:7.2 -warnaserror -out:Orrery/play.exe '${source}' Orrery/*.cs >&2`, { cwd });
  const playing = run(`mono Orrery/play.exe ${new URL(line.url).port}`);
  let mend;
  createInterface(playing.child.stdout).on('line', async (asked) => {
    if (asked === 'mend') return mend();
    if (!mend) return (mend = line.sever());
    await until('the ship has left', async () => (await daemon.world()).ships.length === 0);
    line.sever();
    playing.child.stdin.end();
  });
  assert.equal((await playing).stdout, 'cut\nmend\nleft\n');
});

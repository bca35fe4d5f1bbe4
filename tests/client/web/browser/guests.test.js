// Whom a game that saves takes a tab for.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import { launch, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';

const VISITS = `function on.join(event)
  local visits = (event.saved.visits or 0) + 1
  cmd.save{ship = event.ship, data = {visits = visits}}
  cmd.show{ship = event.ship, key = 'visits', text = 'Visit ' .. visits}
end`;

test('a second tab is another guest, and a browser that is opened again is the first', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-web-'));
  writeFileSync(join(folder, 'visits.lua'), VISITS);
  const daemon = await serve(t, { flags: ['--mode', join(folder, 'visits.lua')] });
  const browser = await launch();
  t.after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });
  const visit = async (context, pattern) => {
    const tab = await context.newPage();
    await tab.goto(`${daemon.url}?play&name=Ada`);
    await sees(tab, '#labels', pattern);
    return tab;
  };
  const guests = async () => (await daemon.admin('players')).players.map(({ guest }) => guest);

  const today = await browser.newContext({ viewport: { width: 640, height: 360 } });
  await visit(today, /Visit 1/);
  await visit(today, /Visit 1/);
  const [first, second] = await guests();
  assert.ok(first && second && first !== second);

  // Taken while the tabs are open, so it is what a crash of the browser would leave.
  const storageState = await today.storageState();
  await today.close();
  for (const ship of [1, 2]) await daemon.admin('leave', { ship });
  await daemon.stop();
  await daemon.start();
  const tomorrow = await browser.newContext({ viewport: { width: 640, height: 360 }, storageState });
  await visit(tomorrow, /Visit 2/);
  assert.deepEqual(await guests(), [first]);
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { PHONE, enter, launch, sees } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

async function talk(t, chat, options) {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'game.chat': chat } });
  return { daemon, page: await enter(t, browser, `${daemon.url}?play&name=Ada`, options) };
}

async function say(page, text, opener = 'Enter') {
  await page.waitForSelector('#chat-hint');
  await page.keyboard.press(opener);
  await page.fill('#chat-input', text);
  await page.keyboard.press('Enter');
}

/** Also those that are too old to be on show. */
const linesOf = (page) => page.locator('#chat-lines li').allTextContents();
const hears = (page, pattern) =>
  until(`a line is ${pattern}`, async () => (await linesOf(page)).some((line) => pattern.test(line)));

test('typing flies nothing, an input method keeps its keys, and any script stays text', async (t) => {
  const { daemon, page } = await talk(t, 'all');
  await page.waitForSelector('#chat-hint');
  await page.keyboard.down('d');
  await daemon.ship('moves', (ship) => ship.move_x > 0);
  await page.keyboard.press('Enter');
  await page.keyboard.down('a');
  await page.keyboard.down('Space');
  await daemon.ship('is let go', (ship) => ship.move_x === 0 && !ship.fire);

  const tools = await page.context().newCDPSession(page);
  await tools.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
  await tools.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Escape',
    code: 'Escape',
    windowsVirtualKeyCode: 229,
  });
  await page.keyboard.insertText('日本 <i>שלום</i> 👩‍🚀');
  await page.keyboard.press('Enter');
  await hears(page, /^Ada: a 日本 <i>שלום<\/i> 👩‍🚀$/);
  assert.equal(await page.locator('i').count(), 0);
  await page.keyboard.down('w');
  await daemon.ship('flies again', (ship) => ship.move_y < 0);
});

test('a line that is too long or too fast is explained and not lost', async (t) => {
  const { page } = await talk(t, 'all');
  await say(page, '😀'.repeat(61));
  await hears(page, /too long/);
  assert.equal(await page.inputValue('#chat-input'), '😀'.repeat(61));
  await page.evaluate(() => {
    for (let line = 0; line < 12; line++) {
      document.getElementById('chat-input').value = 'again';
      document.getElementById('chat-form').requestSubmit();
    }
  });
  await hears(page, /fast/);
  assert.equal(await page.inputValue('#chat-input'), 'again');
});

test('a player speaks to their team, and mutes and unmutes another', async (t) => {
  const { daemon, page } = await talk(t, 'all');
  await daemon.admin('set_ship', { ship: 1, team: 1 });
  await daemon.admin('join', { ship: 2, name: 'Bo' });
  await page.waitForSelector('#help-team-chat:not([hidden])', { state: 'attached' });
  await say(page, 'left', 't');
  await hears(page, /^TeamAda: left$/);

  await daemon.admin('say', { from: 2, text: 'rude' });
  await hears(page, /^Bo: rude/);
  await page.keyboard.press('Enter');
  await page.hover('#chat-lines li:has-text("rude")');
  await page.click('#chat-lines button');
  await daemon.admin('say', { from: 2, text: 'ruder' });
  await daemon.admin('say', { text: 'later' });
  await hears(page, /later/);
  assert.doesNotMatch((await linesOf(page)).join(), /rude/);
  await page.click('#chat-lines button:text("Unmute")');
  await daemon.admin('say', { from: 2, text: 'sorry' });
  await hears(page, /^Bo: sorry/);
});

test("on a phone the box is above the keyboard, and a game's team chat is all there is", async (t) => {
  const { daemon, page } = await talk(t, 'team', { ...PHONE, viewport: { width: 640, height: 280 } });
  assert.equal(await page.isVisible('#chat-button'), false);
  await daemon.admin('set_ship', { ship: 1, team: 2 });
  await page.tap('#chat-button');
  await sees(page, '#chat-audience', /Team/);
  const { y, height } = await page.locator('#chat-input:focus').boundingBox();
  assert.ok(y + height < 60);
  await page.keyboard.type('go\n');
  await hears(page, /^TeamAda: go$/);
  await page.waitForSelector('#tools');
});

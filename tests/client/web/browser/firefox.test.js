// The page in the system's Firefox, which is driven by WebDriver BiDi. The other suites go deeper, in Chromium.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import puppeteer from 'puppeteer-core';

import { findBrowser } from '../support/browser.js';
import { EMPTY_WORLD, serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await puppeteer.launch({
  browser: 'firefox',
  executablePath: findBrowser('FIREFOX', 'firefox-esr', 'firefox'),
  timeout: 120_000,
});
after(() => browser.close());

/** A page that fails its test if it throws. */
async function visit(t, url) {
  const page = await browser.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

const sees = (page, selector, pattern) =>
  until(`${selector} says ${pattern}`, async () =>
    pattern.test(await page.$eval(selector, (element) => (element.checkVisibility() ? element.innerText : ''))),
  );

/** How many pixels in the middle of the canvas are far brighter than the sky. */
const brightPixels = (page) =>
  page.$eval('#stage', (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(canvas.width / 2 - 20, canvas.height / 2 - 20, 40, 40);
    return data.filter((value, i) => i % 4 === 2 && value > 128).length;
  });

test('a player joins by the form, is drawn, flies with prediction, and keeps the ship over a restart', async (t) => {
  const daemon = await serve(t);
  const page = await visit(t, daemon.url);
  await sees(page, '#play', /play/i);
  await page.type('#name', 'Zoë');
  await page.click('#play');
  await sees(page, '#pilot', /Zoë/);
  await daemon.admin('place_ship', { ship: 1, x: 3000, y: 2000 });
  await until('the ship is drawn', async () => (await brightPixels(page)) > 30);
  await page.keyboard.down('d');
  await daemon.ship('has flown right', (ship) => ship.x > 3050);
  await page.keyboard.up('d');
  await page.keyboard.press('F3');
  await sees(page, '#figures', /prediction\s+on/);

  await daemon.stop();
  await sees(page, '#banner-title', /reconnecting/i);
  await daemon.start();
  await page.keyboard.down('s');
  await daemon.ship('is flown again', (ship) => ship.id === 1 && ship.move_y > 0);
});

test('a spectator sees the scores and the ring, and follows one ship after another', async (t) => {
  const daemon = await serve(t, { set: { ...EMPTY_WORLD, 'ring.count': 40 } });
  for (const name of ['Ada', 'Io']) await daemon.admin('join', { name });
  const page = await visit(t, `${daemon.url}?spectate`);
  await sees(page, '#score-rows', /Ada[^]*Io/);
  await sees(page, '#integrity', /Ring 100%/);
  await sees(page, '#watching', /Ada/);
  await page.click('[data-action=next]');
  await sees(page, '#watching', /Io/);
});

// The system's Chromium, headless.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

import { until } from './until.js';

export const PHONE = { viewport: { width: 780, height: 360 }, hasTouch: true, isMobile: true };

const QUIET = ['quic', 'background-networking', 'component-update', 'sync', 'gpu'].map((part) => `--disable-${part}`);

/** The browser that a variable names, or else the first of some programs that is on PATH. */
export function findBrowser(variable, ...programs) {
  const onPath = programs.flatMap((program) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, program)),
  );
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  assert.ok(found, `${programs[0]} is not on PATH; install it, or name a browser in ${variable}`);
  return found;
}

export function launch() {
  const executablePath = findBrowser('CHROMIUM', 'chromium');
  return chromium.launch({ executablePath, args: [...QUIET, '--no-first-run'] });
}

/** A page that fails its test if it throws, misses a file or breaks the content security policy. */
export async function visit(test, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 800, height: 450 }, ...options });
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => {
    // A test's server stops before its page closes, and the page may still be asking for the rooms.
    const serverGone = /^WebSocket connection|net::ERR_(CONNECTION_|EMPTY_RESPONSE)/.test(message.text());
    if (message.type() === 'error' && !serverGone) problems.push(message.text());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

/** Visits an address that joins by itself, and waits for the first picture. */
export async function enter(test, browser, url, options) {
  const page = await visit(test, browser, url, options);
  await page.waitForSelector('#hud');
  return page;
}

/** Calls a function in the page, with the game. */
export async function inGame(page, look, argument) {
  const game = await page.evaluateHandle(async () => (await import(document.scripts[0].src)).game);
  return game.evaluate(look, argument);
}

/** Waits until an element is on show with text that matches. */
export async function sees(page, selector, pattern) {
  let text;
  const look = async () => {
    text = await page.locator(selector).evaluate((element) => (element.checkVisibility() ? element.innerText : ''));
    return pattern.test(text.replace(/[\u2068\u2069]/g, ''));
  };
  await until(`${selector} says ${pattern}`, look).catch((error) => assert.fail(`${error.message}; it says "${text}"`));
}

/** How many of the canvas's pixels are close to a colour. */
export function pixelsLike(page, colour, area) {
  return page.locator('#stage').evaluate(
    (canvas, [rgb, box]) => {
      const { x = 0, y = 0, width, height } = box ?? canvas;
      const { data } = canvas.getContext('2d').getImageData(x, y, width, height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) count += rgb.every((value, i) => Math.abs(data[at + i] - value) < 24);
      return count;
    },
    [colour, area],
  );
}

/** Returns a function that puts fingers on the screen, moves them or lifts them. */
export async function fingers(page) {
  const screen = await page.context().newCDPSession(page);
  return (type, ...points) =>
    screen.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: points.flatMap((at, id) => (at ? [{ x: at[0], y: at[1], id }] : [])),
    });
}

export async function middleOf(page, selector) {
  await page.waitForSelector(selector);
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
}

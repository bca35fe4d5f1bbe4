// Input that must not land on the wrong thing.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { PHONE, enter, fingers, launch, middleOf, sees } from '../support/browser.js';
import { serve } from '../support/daemon.js';
import { until } from '../support/until.js';

const browser = await launch();
after(() => browser.close());

/** The cards arm by an animation, so at 0 no machine is too slow for a double click. */
async function animationSpeed(page) {
  const tools = await page.context().newCDPSession(page);
  return (playbackRate) => tools.send('Animation.setPlaybackRate', { playbackRate });
}

for (const [device, options] of Object.entries({ mouse: {}, finger: PHONE })) {
  test(`a ${device} takes no card unseen, nor two at once`, async (t) => {
    const daemon = await serve(t);
    const page = await enter(t, browser, `${daemon.url}?play`, options);
    const setSpeed = await animationSpeed(page);
    const press = (at) => (options.hasTouch ? page.touchscreen.tap(...at) : page.mouse.click(...at));
    /** Once the server has had all that was pressed before. */
    const questionsLeft = async () => {
      await page.keyboard.down('d');
      await daemon.ship('moves', (ship) => ship.move_x > 0);
      await page.keyboard.up('d');
      await daemon.ship('stops', (ship) => ship.move_x === 0);
      return (await daemon.world()).questions.length;
    };

    await setSpeed(0);
    for (const text of ['One', 'Two'])
      await daemon.admin('ask', { ship: 1, key: 'a', text, choices: ['A', 'B'], seconds: 900 });
    const card = await middleOf(page, '#cards button:last-child');
    await press(card);
    await page.keyboard.press('1');
    assert.equal(await questionsLeft(), 2);

    await setSpeed(1);
    await page.waitForSelector('#cards:not(.arming)');
    await sees(page, '#question-note', /1 more · the first is taken in \d+ s/);
    if (device === 'mouse') {
      await page.evaluate(() =>
        addEventListener('contextmenu', (event) => (globalThis.menu = !event.defaultPrevented)),
      );
      await page.mouse.down({ button: 'right' });
      await daemon.ship('acts', (ship) => ship.action1);
      await page.mouse.up({ button: 'right' });
      assert.equal(await page.evaluate('globalThis.menu'), false);
    }
    await setSpeed(0);
    await press(card);
    await sees(page, '#question-text', /Two/);
    await press(card);
    assert.equal(await questionsLeft(), 1);
  });
}

async function crowd(t, query, options) {
  const daemon = await serve(t);
  const page = await enter(t, browser, `${daemon.url}?${query}`, options);
  for (let count = 0; count < 40; count++) await daemon.admin('join', { name: `P${count}` });
  await page.keyboard.press('Tab');
  await sees(page, '#score-rows', /P39/);
  const scrolls = () => until('it scrolls', () => page.locator('#scores').evaluate((table) => table.scrollTop > 0));
  return { daemon, page, scrolls };
}

test('a player fires through the open table, and the wheel still scrolls it', async (t) => {
  const { daemon, page, scrolls } = await crowd(t, 'play');
  await page.mouse.move(...(await middleOf(page, '#scores')));
  await page.mouse.down();
  await daemon.ship('fires', (ship) => ship.fire);
  await page.mouse.wheel(0, 200);
  await scrolls();
});

test('a spectator scrolls the table and follows the same player, until a tap', async (t) => {
  const { page, scrolls } = await crowd(t, 'spectate', PHONE);
  await page.evaluate(async () => {
    const { spectator } = (await import(document.scripts[0].src)).game;
    const follow = spectator.follow.bind(spectator);
    globalThis.followed = [];
    spectator.follow = (ship) => globalThis.followed.push(ship) && follow(ship);
  });
  await page.tap('#score-rows tr:nth-child(3)');
  await sees(page, '#watching', /P2/);
  const touch = await fingers(page);
  const [x, y] = await middleOf(page, '#scores');
  await touch('touchStart', [x, y]);
  for (const up of [20, 40, 60]) await touch('touchMove', [x, y - up]);
  await touch('touchEnd');
  await scrolls();
  assert.deepEqual(await page.evaluate('globalThis.followed'), [3]);
});

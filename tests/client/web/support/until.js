import { setTimeout as sleep } from 'node:timers/promises';

const DEADLINE_MS = 40_000;

/** Waits for a check to give something true, and returns that. */
export async function until(what, check) {
  const deadline = Date.now() + DEADLINE_MS;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await sleep(30);
  }
}

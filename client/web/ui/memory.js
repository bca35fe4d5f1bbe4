// What the browser keeps for the page. It may forbid storage, and the page then just remembers nothing.

/**
 * @typedef {{token: string, name: string, user?: unknown}} Ship One that may still be waiting in its room.
 * @typedef {{name?: string, room?: string, spectate?: boolean, user?: unknown, ticketRoom?: string, secret?: string,
 *   live?: boolean}} Stay
 */

/** @template T @typedef {{read(): T | undefined, write(value: T | undefined): void}} Slot */

/** @param {() => any} use */
function withStorage(use) {
  try {
    return use() ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {'sessionStorage' | 'localStorage'} storage @param {string} key @returns {Slot<any>} */
const slot = (storage, key) => ({
  read: () => withStorage(() => JSON.parse(window[storage].getItem(key) ?? 'null')),
  write: (value) => withStorage(() => window[storage].setItem(key, JSON.stringify(value ?? null))),
});

/** The last in this tab. Its secret is kept only while it lasts. @type {Slot<Stay>} */
export const lastStay = slot('sessionStorage', 'orrery.stay');

/** From a link, until it has been used. @type {Slot<string>} */
export const linkedTicket = slot('sessionStorage', 'orrery.ticket');

/** @param {string} room @returns {Slot<Ship>} */
export const shipIn = (room) => slot('sessionStorage', `orrery.ship.${room.toLowerCase()}`);

/** For every tab. @type {Slot<string>} */
export const usualName = {
  read: () => withStorage(() => localStorage.getItem('orrery.name')),
  write: (name = '') => withStorage(() => localStorage.setItem('orrery.name', name)),
};

/** @type {Slot<{level: number, muted: boolean}>} */
export const usualVolume = slot('localStorage', 'orrery.volume');

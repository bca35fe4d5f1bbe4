// What the browser keeps for the lobby. It may forbid storage, and the page then just remembers nothing.

/**
 * @typedef {{token: string, name: string, user?: unknown}} Ship One that may still be waiting in its room.
 * @typedef {{name?: string, room?: string, spectate?: boolean, user?: unknown, ticketRoom?: string, secret?: string,
 *   live?: boolean}} Stay
 */

/** @template T @typedef {{read(): T | undefined, write(value: T | undefined): void}} Slot */

/** @param {() => string | null | void} use */
function withStorage(use) {
  try {
    return use() ?? '';
  } catch {
    return '';
  }
}

/** @param {string} key @returns {Slot<any>} */
const inTab = (key) => ({
  read: () => JSON.parse(withStorage(() => sessionStorage.getItem(key)) || 'null') ?? undefined,
  write: (value) => withStorage(() => sessionStorage.setItem(key, JSON.stringify(value ?? null))),
});

/** The last in this tab. Its secret is kept only while it lasts. @type {Slot<Stay>} */
export const lastStay = inTab('orrery.stay');

/** From a link, until it has been used. @type {Slot<string>} */
export const linkedTicket = inTab('orrery.ticket');

/** @param {string} room @returns {Slot<Ship>} */
export const shipIn = (room) => inTab(`orrery.ship.${room.toLowerCase()}`);

/** For every tab. @type {Slot<string>} */
export const usualName = {
  read: () => withStorage(() => localStorage.getItem('orrery.name')),
  write: (name = '') => withStorage(() => localStorage.setItem('orrery.name', name)),
};

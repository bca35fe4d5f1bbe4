// The page's address: what a link asks for, and keeping it true to the stay so that a reload or a copy leads back.
// A stay has an entry of its own in the history, and the one before it is the list of rooms.

/** Whether the history is moving because the page asked it to. */
let returning = false;

/** Beside the page, wherever a proxy has put that. */
export function openSocket() {
  const address = new URL('ws', document.baseURI);
  address.protocol = address.protocol === 'https:' ? 'wss:' : 'ws:';
  return new WebSocket(address);
}

export const readHash = () => new URLSearchParams(location.hash.slice(1));

/** The parameters after `#`, which win, and those of the query. */
export const readAddress = () => new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);

/** Takes parameters out wherever they are, and puts into the query those that have a value. @param {Record<string, string | null>} changes */
export function changeAddress(changes) {
  const address = new URL(location.href);
  const fragment = readHash();
  for (const [key, value] of Object.entries(changes)) {
    fragment.delete(key);
    address.searchParams.delete(key);
    if (value !== null) address.searchParams.set(key, value);
  }
  address.hash = fragment.toString();
  history.replaceState(history.state, '', address);
}

/** Null for an entry that a link made. @returns {{view: 'list' | 'room', live?: boolean, spectate?: boolean} | null} */
export const historyEntry = () => history.state;

const NO_ROOM = { name: null, room: null, play: null, spectate: null };

/** @param {string} room @param {boolean} spectate */
export function recordStay(room, spectate) {
  const skipsForm = readAddress().has('play') || readAddress().has('spectate');
  const flag = (/** @type {boolean} */ wanted) => (skipsForm && wanted ? '' : null);
  if (historyEntry()?.view !== 'room') {
    changeAddress(NO_ROOM);
    history.replaceState({ view: 'list' }, '');
    history.pushState(null, '');
  }
  history.replaceState({ view: 'room', live: true, spectate }, '');
  changeAddress({ name: null, room, play: flag(!spectate), spectate: flag(spectate) });
}

/** So that coming back to this entry does not join. */
export function recordEndOfStay() {
  if (historyEntry()?.view === 'room') history.replaceState({ view: 'room' }, '');
}

export function returnToList() {
  changeAddress(NO_ROOM);
  returning = historyEntry()?.view === 'room';
  if (returning) history.back();
}

/** @param {() => void} moved Is called when Back or Forward leads to one of the page's own entries. */
export function onHistory(moved) {
  addEventListener('popstate', () => {
    if (historyEntry() && !returning) moved();
    returning = false;
  });
}

/** Unchecked, so good only for filling in the form; empty if it is no ticket. @param {string} ticket @returns {Record<string, unknown>} */
export function claimsOf(ticket) {
  try {
    const bytes = atob(ticket.split('.')[1].replaceAll('-', '+').replaceAll('_', '/'));
    return { ...JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)))) };
  } catch {
    return {};
  }
}

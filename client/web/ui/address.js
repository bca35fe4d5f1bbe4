// The page's address: what a link asks for, and keeping it true to the stay so that a reload or a copy leads back.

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
  history.replaceState(null, '', address);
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

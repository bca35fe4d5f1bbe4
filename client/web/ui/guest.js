// Which guest this tab is. The browser keeps a token for each, and a tab takes the one that it had, or else the oldest
// that no other tab has. A tab marks its guest as taken. A crash leaves that mark behind, so it is believed only if a
// tab answers for it. Web Locks would do all this, but a page that is served without TLS has none.

const ANSWER_PATIENCE_MS = 3000;
/** A proxy may serve several servers from one origin. */
const PREFIX = `orrery.guest.${new URL('.', document.baseURI).pathname} `;

const tabs = new BroadcastChannel(PREFIX);
let ownKey = '';
let ownToken = '';

/** @param {boolean} taken */
function write(taken) {
  if (!ownToken) return;
  try {
    localStorage.setItem(ownKey, taken ? `${ownToken} taken` : ownToken);
    sessionStorage.setItem(PREFIX, ownKey);
  } catch {
    // The browser forbids storage, so the guest lasts as long as the page.
  }
}

/** In the order in which to try them. */
function storedKeys() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const last = sessionStorage.getItem(PREFIX);
    return keys.sort().sort((a, b) => Number(b === last) - Number(a === last));
  } catch {
    return [];
  }
}

/** @param {string} key @returns {Promise<boolean>} */
const isAnsweredFor = (key) =>
  new Promise((resolve) => {
    tabs.addEventListener('message', ({ data }) => data.has === key && resolve(true));
    tabs.postMessage({ seeks: key });
    setTimeout(resolve, ANSWER_PATIENCE_MS, false);
  });

/** For the hello; empty for a newcomer. */
export const guestToken = () => ownToken;

/** @param {string} token From a welcome. */
export function keepGuest(token) {
  if (!token) return;
  ownKey ||= `${PREFIX}${Date.now()}`;
  ownToken = token;
  write(true);
}

tabs.addEventListener('message', ({ data }) => data.seeks === ownKey && tabs.postMessage({ has: ownKey }));
addEventListener('pagehide', () => write(false));
addEventListener('pageshow', () => write(true));

for (const key of storedKeys()) {
  const [token, taken] = (localStorage.getItem(key) ?? '').split(' ');
  if (taken && (await isAnsweredFor(key))) continue;
  ownKey = key;
  keepGuest(token);
  break;
}

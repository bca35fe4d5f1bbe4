// The files that the browser keeps between visits, by their hashes. They come in pieces, which its cache would not keep.
// Where there is no storage, as in Node, nothing is kept.

const FILES_MAX = 8192;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open('orrery-files');
  request.onupgradeneeded = () => request.result.createObjectStore('files');
  return resultOf(request);
}

/** @param {IDBTransactionMode} mode */
const files = async (mode) => (await (database ??= open())).transaction('files', mode).objectStore('files');

/** @param {string} hash @returns {Promise<Uint8Array | undefined>} */
export const recall = (hash) =>
  files('readonly')
    .then((store) => resultOf(store.get(hash)))
    .catch(() => undefined);

/** A full store starts afresh. @param {string} hash @param {Uint8Array} bytes */
export const keep = (hash, bytes) =>
  files('readwrite')
    .then(async (store) => {
      store.put(bytes, hash);
      // Nothing more is asked of this transaction, so that it is done even if the page is left at once.
      store.transaction.commit();
      const again = await files('readwrite');
      if ((await resultOf(again.count())) > FILES_MAX) again.clear();
    })
    .catch(() => {});

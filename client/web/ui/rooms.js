// The lobby's list of rooms, which is asked for again and again while it is on show.

import { listRooms } from '../lib/link.js';
import { counted } from '../model/words.js';
import { openSocket } from './address.js';
import { byId, setText, show, typedById } from './dom.js';
import { shipIn } from './memory.js';

/**
 * @typedef {import('../lib/structs.js').Room} Room
 * @typedef {Partial<import('../lib/structs.js').Rooms> & {rooms: Room[]}} Listing
 * @typedef {{room: string, any?: boolean, spectate?: boolean}} Choice
 */

const REFRESH_MS = 3000;
const PATIENCE_MS = 10_000;
const ROOM_NAME_MAX = 32;
/** Of five bits each, which is too many to guess. */
const PRIVATE_LETTERS = 8;

/** By `world.late_join`. @type {Record<string, string | undefined>} */
const LATECOMERS = {
  watch: 'Latecomers watch until the next round.',
  refuse: 'Nobody can join while a round is under way.',
};

/** @param {string} game */
const hueOf = (game) => [...game].reduce((hue, letter) => (31 * hue + letter.charCodeAt(0)) % 360, 172);

/** With its keys spelt as the client core spells them. @returns {Promise<Listing>} */
async function fetchListing() {
  const answer = await fetch('rooms', { signal: AbortSignal.timeout(PATIENCE_MS) });
  const camel = (/** @type {string} */ key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const respelt = (/** @type {object} */ map) =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [camel(key), value]));
  const listing = await answer.json();
  return { ...respelt(listing), rooms: listing.rooms.map(respelt) };
}

/** @param {Room} room */
function crowdOf({ players, capacity, bots, spectators }) {
  const parts = [`${players} of ${counted(capacity, 'player')}`, bots && counted(bots, 'bot')];
  return [...parts, spectators && `${spectators} watching`].filter(Boolean).join(' · ');
}

/** The server gives a room called GAME--ANYTHING the settings of GAME. @param {string} game */
function privateName(game) {
  const numbers = crypto.getRandomValues(new Uint8Array(PRIVATE_LETTERS));
  return `${game}--${[...numbers].map((number) => (number % 32).toString(32)).join('')}`;
}

export class RoomList {
  /** @type {Listing} */
  listing = { rooms: [] };
  /** For a list that is locked. @type {{password?: string, ticket?: string} | null} */
  secrets = null;
  #reachable = true;
  /** Kept from one answer to the next, so that a button is not replaced under a finger. @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #choose;
  #shown;

  /** @param {(choice: Choice) => void} choose @param {() => void} shown Is called after each answer. */
  constructor(choose, shown) {
    this.#shown = shown;
    this.#choose = choose;
    byId('private').addEventListener('click', () => {
      const [first] = this.listing.rooms;
      choose({ room: privateName(first && this.#hasPrivate(first) ? first.copyOf : 'private') });
    });
    setInterval(() => this.refresh(), REFRESH_MS);
  }

  /** Where Quick play goes: to the most people that it can join at once, or with '' to the server's choice. */
  get liveliest() {
    const open = this.listing.rooms.filter((room) => this.#hasPlace(room));
    const [best] = open.sort((a, b) => Number(a.closed) - Number(b.closed) || b.players - a.players);
    return best ? best.copyOf || best.name : '';
  }

  /** Of the game in a listed room, or in a private room that was made from one; or empty. @param {string} name */
  titleOf(name) {
    return this.listing.rooms.find((room) => room.name === name.split('--')[0])?.title ?? '';
  }

  /** Returns the server's refusal of the secrets, if any. @returns {Promise<import('../lib/protocol.js').ServerError | null>} */
  async refresh() {
    if (byId('lobby').hidden || document.hidden) return null;
    let refusal = null;
    try {
      const open = await fetchListing();
      const secrets = open.locked && this.secrets;
      this.listing = secrets ? await listRooms(openSocket, secrets) : open;
      this.#reachable = true;
    } catch (/** @type {any} */ error) {
      this.#reachable = error.code === 'denied';
      if (this.#reachable) [refusal, this.secrets] = [error, null]; // Each further try would count as a guess.
    }
    this.#show();
    return refusal;
  }

  /** In it, in another copy, or in one that has yet to open. @param {Room} room */
  #hasPlace(room) {
    const copies = this.listing.rooms.filter(
      (other) => other === room || (room.copyOf && other.copyOf === room.copyOf),
    );
    return copies.length < room.copies || copies.some((copy) => copy.players < copy.capacity);
  }

  /** @param {Room} room */
  #hasPrivate({ name, copyOf }) {
    return Boolean(this.listing.privateRooms) && name === copyOf && privateName(name).length <= ROOM_NAME_MAX;
  }

  #show() {
    const { rooms, privateRooms, draining } = this.listing;
    this.#rows = new Map(rooms.map((room) => [room.name, this.#fill(this.#rows.get(room.name), room)]));
    const [list, rows] = [byId('room-list'), [...this.#rows.values()]];
    if (rows.length !== list.children.length || rows.some((row, i) => row !== list.children[i]))
      list.replaceChildren(...rows);
    show('rooms', rooms.length > 0);
    show('private', Boolean(privateRooms) && this.#reachable && !draining);
    byId('rooms').classList.toggle('stale', !this.#reachable);
    const closing = draining ? 'The server is shutting down, and admits nobody new.' : '';
    setText('server-news', this.#reachable ? closing : 'The server cannot be reached. This page keeps trying.');
    this.#shown();
  }

  /** @param {HTMLElement | undefined} existing @param {Room} room */
  #fill(existing, room) {
    const template = typedById('room-row', HTMLTemplateElement).content;
    const row = existing ?? /** @type {HTMLElement} */ (document.importNode(template, true).firstElementChild);
    const part = (/** @type {string} */ name) => /** @type {HTMLButtonElement} */ (row.querySelector(`.${name}`));
    const { replay, draining } = this.listing;
    const admits = this.#reachable && !draining;
    row.dataset.room = room.name;
    row.style.setProperty('--turn', String(hueOf(room.mode)));
    const title = room.title || room.name;
    const crowd = replay ? `A recorded match · ${room.spectators} watching` : crowdOf(room);
    part('name').textContent = title;
    part('game').textContent = room.help;
    part('crowd').textContent = title.toLowerCase() === room.name.toLowerCase() ? crowd : `${room.name} · ${crowd}`;
    part('rule').textContent = draining ? 'Closing after this round.' : replay ? '' : (LATECOMERS[room.lateJoin] ?? '');
    part('crowd').classList.toggle('busy', room.players > 0);

    const any = room.players >= room.capacity;
    const refuses = !admits || (room.closed && room.lateJoin === 'refuse');
    part('play').hidden = Boolean(replay) || (refuses && !(this.#reachable && shipIn(room.name).read()));
    part('watch').hidden = !admits;
    part('play').textContent = this.#hasPlace(room) ? 'Play' : 'Full';
    part('play').onclick = () => this.#choose({ room: room.name, any });
    part('watch').onclick = () => this.#choose({ room: room.name, spectate: true });
    part('private').hidden = !admits || !this.#hasPrivate(room);
    part('private').onclick = () => this.#choose({ room: privateName(room.name) });
    for (const way of ['play', 'watch', 'private']) part(way).ariaLabel = `${part(way).textContent}: ${room.name}`;
    return row;
  }
}

// The lobby's list of rooms, which is asked for again and again while it is on show.

import { counted } from '../model/words.js';
import { byId, show, typedById } from './dom.js';

/**
 * @typedef {{name: string, mode: string, players: number, capacity: number, bots: number, spectators: number, copy_of: string, copies: number}} Room
 * @typedef {{rooms: Room[], private_rooms?: boolean, replay?: boolean, draining?: boolean}} Listing
 * @typedef {{room: string, any?: boolean, spectate?: boolean}} Choice
 */

const REFRESH_MS = 3000;
const ROOM_NAME_MAX = 32;
/** Of five bits each, which is too many to guess. */
const PRIVATE_LETTERS = 8;

/** The games that come with Orrery, each with a hue. @type {Map<string, [string, number]>} */
const GAMES = new Map([
  ['', ['Mine asteroids and break the ring.', 172]],
  ['survivors', ['Hold out together against the horde.', 22]],
  ['teams', ['Blue and Red fight for the hill.', 222]],
]);

/** @param {string} mode @returns {[string, number]} */
const gameOf = (mode) =>
  GAMES.get(mode) ?? [`Plays ${mode}.`, [...mode].reduce((hue, letter) => (31 * hue + letter.charCodeAt(0)) % 360, 0)];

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
  #listing = { rooms: [] };
  /** Kept from one answer to the next, so that a button is not replaced under a finger. @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #choose;

  /** @param {(choice: Choice) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    byId('private').addEventListener('click', () => {
      const [first] = this.#listing.rooms;
      choose({ room: privateName(first && this.#hasPrivate(first) ? first.copy_of : 'private') });
    });
    setInterval(() => this.refresh(), REFRESH_MS);
  }

  /** Where Quick play goes: to the most people that it can join, or with '' to the server's choice. */
  get liveliest() {
    const open = this.#listing.rooms.filter((room) => this.#hasPlace(room));
    const [best] = open.sort((a, b) => b.players - a.players);
    return best ? best.copy_of || best.name : '';
  }

  async refresh() {
    if (byId('lobby').hidden || document.hidden) return;
    try {
      const listing = await (await fetch('rooms')).json();
      if (Array.isArray(listing.rooms)) this.#listing = listing;
    } catch {
      return; // Joining will say what is wrong with the server.
    }
    this.#show();
  }

  /** In it, in another copy, or in one that has yet to open. @param {Room} room */
  #hasPlace(room) {
    const copies = this.#listing.rooms.filter(
      (other) => other === room || (room.copy_of && other.copy_of === room.copy_of),
    );
    return copies.length < room.copies || copies.some((copy) => copy.players < copy.capacity);
  }

  /** @param {Room} room */
  #hasPrivate({ name, copy_of }) {
    return Boolean(this.#listing.private_rooms) && name === copy_of && privateName(name).length <= ROOM_NAME_MAX;
  }

  #show() {
    const { rooms, private_rooms } = this.#listing;
    this.#rows = new Map(rooms.map((room) => [room.name, this.#fill(this.#rows.get(room.name), room)]));
    const [list, rows] = [byId('room-list'), [...this.#rows.values()]];
    if (rows.length !== list.children.length || rows.some((row, i) => row !== list.children[i]))
      list.replaceChildren(...rows);
    show('rooms', rooms.length > 0);
    show('private', Boolean(private_rooms));
  }

  /** @param {HTMLElement | undefined} existing @param {Room} room */
  #fill(existing, room) {
    const template = typedById('room-row', HTMLTemplateElement).content;
    const row = existing ?? /** @type {HTMLElement} */ (document.importNode(template, true).firstElementChild);
    const part = (/** @type {string} */ name) => /** @type {HTMLButtonElement} */ (row.querySelector(`.${name}`));
    const { replay, draining } = this.#listing;
    const [game, hue] = gameOf(room.mode);
    row.dataset.room = room.name;
    row.style.setProperty('--turn', String(hue));
    part('name').textContent = room.name;
    part('game').textContent = replay ? 'A recorded match.' : draining ? 'Closing after this round.' : game;
    part('crowd').textContent = replay ? `${room.spectators} watching` : crowdOf(room);
    part('crowd').classList.toggle('busy', room.players > 0);

    const any = room.players >= room.capacity;
    part('play').hidden = Boolean(replay);
    part('play').textContent = this.#hasPlace(room) ? 'Play' : 'Full';
    part('play').onclick = () => this.#choose({ room: room.name, any });
    part('watch').onclick = () => this.#choose({ room: room.name, spectate: true });
    part('private').hidden = !this.#hasPrivate(room);
    part('private').onclick = () => this.#choose({ room: privateName(room.name) });
    for (const way of ['play', 'watch', 'private']) part(way).ariaLabel = `${part(way).textContent}: ${room.name}`;
    return row;
  }
}

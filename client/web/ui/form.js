// The lobby's form, which asks for a name and a room, and for a secret once the server has wanted one.

import { counted, describeRefusal } from '../model/words.js';
import { Limit } from '../lib/protocol.js';
import { changeAddress, claimsOf, readAddress } from './address.js';
import { byId, setText, show, typedById } from './dom.js';
import { RoomList } from './rooms.js';

/**
 * @typedef {import('../lib/protocol.js').Hello} Hello
 * @typedef {Hello & {user?: unknown, ticketRoom?: string, secret?: string, live?: boolean}} Stay
 */

/** How every JSON Web Token starts, even one that was cut off. */
const TICKET_START = 'eyJ';

/** @param {string} text */
const sizeBytes = (text) => new TextEncoder().encode(text).length;

/** @param {string} ticket */
function userOf(ticket) {
  const { user, sub } = claimsOf(ticket.trim());
  return user ?? sub;
}

/** Empty if it is good for any. @param {string} ticket */
function roomOf(ticket) {
  const { room } = claimsOf(ticket.trim());
  return typeof room === 'string' && room !== '*' ? room : '';
}

/** A browser may forbid storage; the page then just remembers nothing. @param {() => string | null | void} use */
function withStorage(use) {
  try {
    return use() ?? '';
  } catch {
    return '';
  }
}

export class JoinForm {
  #name = typedById('name', HTMLInputElement);
  #room = typedById('room', HTMLInputElement);
  #secret = typedById('secret', HTMLInputElement);
  /** The last stay in this tab. Its secret is kept only while it lasts. @type {Stay} */
  #last = JSON.parse(withStorage(() => sessionStorage.getItem('orrery.stay')) || '{}');
  /** The keys that went down since the form opened. @type {Set<string>} */
  #pressedHere = new Set();
  #rooms = new RoomList(({ room, any = false, spectate = false }) => {
    this.#setRoom(room, any);
    this.#submit(spectate);
  });
  /** Whether any copy of the room in the field will do. */
  #anyCopy = false;
  /** Whether the player typed the room's name, which may then have a slip in it. */
  #typed = false;
  #join;

  /** @param {(hello: Hello) => void} join */
  constructor(join) {
    this.#join = join;
    byId('join').addEventListener('input', () => this.#checkSizes());
    this.#room.addEventListener('input', () => {
      this.#setRoom(this.#room.value);
      this.#typed = true;
    });
    for (const id of ['play', 'watch']) {
      byId(id).addEventListener('click', (event) => {
        event.preventDefault();
        this.#submit(id === 'watch');
      });
    }
    // A key that is still held from the game must not type or press anything.
    byId('join').addEventListener('keydown', (event) => {
      if (!event.repeat) this.#pressedHere.add(event.code);
      else if (!this.#pressedHere.has(event.code)) event.preventDefault();
    });
  }

  /**
   * Fills the form in from the address and from memory, and joins if the address says to or the page was reloaded.
   * @param {boolean} interrupted A new link has just ended a stay, and takes its place.
   */
  start(interrupted = false) {
    const given = readAddress();
    const last = this.#last;
    const ticket = given.get('ticket');
    const { role } = claimsOf(ticket ?? '');
    this.#secret.value = ticket ?? last.secret ?? this.#secret.value;
    const usualName = () => last.name ?? withStorage(() => localStorage.getItem('orrery.name'));
    this.#name.value = given.get('name') ?? (last.user && !this.#isLastUser() ? '' : usualName());
    // A link that changes only what follows `#` leaves the last stay's room in the query.
    const namedRoom = given.get('room') === last.room ? null : given.get('room');
    const ticketRoom = roomOf(ticket ?? '');
    // A fresh ticket for the same room leads back to the same copy.
    const roams =
      !namedRoom && ticketRoom !== '' && !(ticketRoom === last.ticketRoom && this.#isLastUser() && last.room);
    this.#setRoom(namedRoom ?? (roams ? ticketRoom : (last.room ?? '')), roams);
    if (ticket !== null) changeAddress({ ticket: null }); // Players copy the address to invite each other.

    const resumes = interrupted || (last.live && this.#isLastStay());
    const watched = resumes && last.spectate && role !== 'player';
    const spectate = given.has('spectate') || (!given.has('play') && Boolean(role === 'spectator' || watched));
    this.#choose(spectate);
    this.open(null);
    if (resumes || given.has('play') || given.has('spectate')) this.#submit(spectate);
  }

  /** @param {import('../lib/protocol.js').ServerError | null} refusal */
  open(refusal) {
    this.#pressedHere.clear();
    setText('refusal', refusal ? describeRefusal(refusal) : '');
    show('lobby', true);
    this.#rooms.refresh();
    if (refusal) byId('refusal').scrollIntoView({ block: 'nearest' });
    if (refusal?.code === 'denied') show('secret-row', true);
    if (refusal?.code === 'denied') this.#secret.select();
    else if (!matchMedia('(pointer: coarse)').matches) this.#name.focus();
  }

  /** So that a reload reclaims the ship, whatever link the player came by. @param {Hello} hello @param {string} room */
  begin({ name, spectate, token }, room) {
    const secret = this.#secret.value;
    const user = userOf(secret) ?? (token === this.#last.token ? this.#last.user : undefined);
    this.#setRoom(room);
    this.#remember({ name: name ?? '', room, spectate, token, user, ticketRoom: roomOf(secret), secret, live: true });
    const skipsForm = readAddress().has('play') || readAddress().has('spectate');
    const flag = (/** @type {boolean | undefined} */ wanted) => (skipsForm && wanted ? '' : null);
    changeAddress({ name: null, room, play: flag(!spectate), spectate: flag(spectate) });
  }

  /** @param {boolean} shipWaits Whether joining again should reclaim it. */
  end(shipWaits) {
    this.#remember({ ...this.#last, token: shipWaits ? this.#last.token : undefined, secret: undefined, live: false });
  }

  /** After `end`, for one who chose to go: the address and the form lead back to the rooms. */
  forgetRoom() {
    this.#remember({ ...this.#last, room: undefined });
    this.#setRoom('');
    this.#choose(false);
    changeAddress({ room: null, play: null, spectate: null });
  }

  /** @param {string} room @param {boolean} anyCopy */
  #setRoom(room, anyCopy = false) {
    if (this.#room.value !== room) this.#room.value = room;
    this.#typed = false;
    this.#anyCopy = anyCopy;
    setText('play', room.trim() ? `Play in ${room.trim()}` : 'Quick play');
  }

  /** @param {Stay} stay */
  #remember(stay) {
    this.#last = stay;
    withStorage(() => sessionStorage.setItem('orrery.stay', JSON.stringify(stay)));
  }

  #isLastUser() {
    return !this.#secret.value.trim().startsWith(TICKET_START) || userOf(this.#secret.value) === this.#last.user;
  }

  #isLastStay() {
    const { name, room } = this.#last;
    return this.#name.value.trim() === name && this.#room.value.trim() === room && this.#isLastUser();
  }

  /** Enter presses a form's one submit button. @param {boolean} spectate */
  #choose(spectate) {
    for (const id of ['play', 'watch']) {
      const chosen = spectate === (id === 'watch');
      typedById(id, HTMLButtonElement).type = chosen ? 'submit' : 'button';
      byId(id).classList.toggle('primary', chosen);
    }
  }

  /** The limits are in bytes, which maxlength cannot count and players do not. */
  #checkSizes() {
    const check = (/** @type {HTMLInputElement} */ input, /** @type {number} */ limit) => {
      const text = input.value.trim();
      const fitting = new TextEncoder().encodeInto(text, new Uint8Array(limit)).read;
      const excess = [...text.slice(fitting)].length;
      input.setCustomValidity(excess ? `This is too long by ${counted(excess, 'character')}.` : '');
    };
    check(this.#name, Limit.NAME);
    check(this.#room, Limit.ROOM);
    check(this.#secret, this.#secret.value.trim().startsWith(TICKET_START) ? Limit.TICKET : Limit.PASSWORD);
    if (!this.#secret.validity.valid) show('secret-row', true);
  }

  /** @param {boolean} spectate */
  #submit(spectate) {
    if (byId('lobby').hidden) return; // The focus stays in the form until the next frame.
    this.#choose(spectate);
    this.#checkSizes();
    if (!typedById('join', HTMLFormElement).reportValidity()) return;
    const [name, room, secret] = [this.#name.value.trim(), this.#room.value.trim(), this.#secret.value];
    withStorage(() => localStorage.setItem('orrery.name', name));
    show('lobby', false);
    // A refusal does not say which kind of secret the server wants, so it goes as each that it could be.
    this.#join({
      name: name || undefined,
      room: room || roomOf(secret) || this.#rooms.liveliest || undefined,
      any: !room || this.#anyCopy || undefined,
      existing: this.#typed,
      spectate,
      password: secret && sizeBytes(secret) <= Limit.PASSWORD ? secret : undefined,
      ticket: secret.trim().startsWith(TICKET_START) ? secret.trim() : undefined,
      token: !spectate && this.#isLastStay() ? this.#last.token : undefined,
    });
  }
}

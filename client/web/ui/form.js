// The lobby's form, which asks for a name and a room, and for a secret if the server wants one.

import { counted, describeRefusal, sentence } from '../model/words.js';
import { Limit } from '../lib/protocol.js';
import { changeAddress, claimsOf, historyEntry, readAddress, recordStay } from './address.js';
import { byId, setText, show, typedById } from './dom.js';
import { lastStay, linkedTicket, shipIn, usualName } from './memory.js';
import { RoomList } from './rooms.js';

/** @typedef {import('../lib/protocol.js').Hello} Hello */

/** How every JSON Web Token starts, even one that was cut off. */
const TICKET_START = 'eyJ';
/** Such as the tab in a name that was pasted from a table. The protocol takes none. */
const CONTROLS = /\p{Cc}+/gu;
const CALM_MS = 1000;

/** One field holds either kind, so it goes as each that it could be. @param {string} secret */
const secretsIn = (secret) => ({
  password: secret && new TextEncoder().encode(secret).length <= Limit.PASSWORD ? secret : undefined,
  ticket: secret.trim().startsWith(TICKET_START) ? secret.trim() : undefined,
});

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

export class JoinForm {
  #name = typedById('name', HTMLInputElement);
  #room = typedById('room', HTMLInputElement);
  #secret = typedById('secret', HTMLInputElement);
  #last = lastStay.read() ?? {};
  /** The room whose ship the stay has or asks for, or empty. */
  #flownIn = '';
  /** The keys that went down since the form opened. @type {Set<string>} */
  #pressedHere = new Set();
  #rooms = new RoomList(
    ({ room, any = false, spectate = false }) => {
      this.#setRoom(room, any);
      this.#submit(spectate);
    },
    () => this.#showListing(),
  );
  /** Whether any copy of the room in the field will do. */
  #anyCopy = false;
  /** Whether the player typed the room's name, which may then have a slip in it. */
  #typed = false;
  /** Whether somebody else's link chose the room. */
  #invited = false;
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
    byId('unlock').addEventListener('click', () => this.#unlock());
    // A key that is still held from the game must not type or press anything.
    byId('join').addEventListener('keydown', (event) => {
      if (!event.repeat) this.#pressedHere.add(event.code);
      else if (!this.#pressedHere.has(event.code)) event.preventDefault();
    });
  }

  /**
   * Fills the form in from the address and from memory, and joins if the address says to or a stay was cut short.
   * @param {boolean} interrupted A new link has just ended a stay, and takes its place.
   */
  start(interrupted = false) {
    const [given, entry] = [readAddress(), historyEntry()];
    if (entry?.view === 'list') this.#remember({ ...this.#last, room: undefined, live: false });
    const last = this.#last;
    const ticket = given.get('ticket') ?? linkedTicket.read();
    const { role } = claimsOf(ticket ?? '');
    linkedTicket.write(ticket);
    changeAddress({ ticket: null }); // Players copy the address to invite each other.
    this.#secret.value = ticket ?? last.secret ?? this.#secret.value;
    // A link that changes only what follows `#` leaves the last stay's room in the query.
    const namedRoom = given.get('room') === last.room ? null : given.get('room');
    const ticketRoom = roomOf(ticket ?? '');
    // A fresh ticket for the same room leads back to the same copy.
    const roams =
      !namedRoom && ticketRoom !== '' && !(ticketRoom === last.ticketRoom && this.#isUser(last.user) && last.room);
    const room = namedRoom ?? (roams ? ticketRoom : (last.room ?? ''));
    const waiting = shipIn(room).read();
    const known = waiting ?? last;
    const usual = known.user && !this.#isUser(known.user) ? '' : (known.name ?? usualName.read() ?? '');
    this.#name.value = given.get('name') ?? usual;
    this.#setRoom(room, roams);
    this.#invited = Boolean(namedRoom) && !entry && !waiting;

    const isLastStay = this.#name.value === last.name && room === last.room && this.#isUser(last.user);
    const resumes = interrupted || entry?.live || (last.live && isLastStay);
    const watched = resumes && (entry ?? last).spectate && role !== 'player';
    const spectate = given.has('spectate') || (!given.has('play') && Boolean(role === 'spectator' || watched));
    this.#choose(spectate);
    if (ticket && !ticketRoom) this.#rooms.secrets = secretsIn(ticket);
    this.open(null);
    if (resumes || given.has('play') || given.has('spectate')) this.#submit(spectate);
  }

  /** @param {import('../lib/protocol.js').ServerError | null} refusal @param {boolean} endsStay */
  open(refusal, endsStay = false) {
    this.#pressedHere.clear();
    show('lobby', true);
    this.#explain(refusal, endsStay);
    this.#showListing();
    this.#rooms.refresh();
    if (refusal && endsStay) this.#awaitCalm();
    else if (refusal?.code === 'denied') this.#secret.select();
    else if (!matchMedia('(pointer: coarse)').matches) this.#name.focus();
  }

  /** So that a reload reclaims the ship, whatever link the player came by. @param {Hello} hello @param {string} room */
  begin({ name = '', spectate = false, token }, room) {
    const secret = this.#secret.value;
    const earlier = shipIn(room).read();
    const user = userOf(secret) ?? (token === earlier?.token ? earlier?.user : undefined);
    this.#setRoom(room);
    this.#remember({ name, room, spectate, user, ticketRoom: roomOf(secret), secret, live: true });
    if (token) shipIn(room).write({ token, name, user });
    this.#flownIn = token ? room : '';
    if (secret) this.#rooms.secrets = secretsIn(secret);
    linkedTicket.write(undefined);
    recordStay(room, spectate);
  }

  /** @param {boolean} shipWaits Whether joining again should reclaim it. */
  end(shipWaits) {
    if (!shipWaits) shipIn(this.#flownIn).write(undefined);
    this.#remember({ ...this.#last, secret: undefined, live: false });
  }

  /** After `end`, for one who chose to go: the form leads back to the rooms. */
  forgetRoom() {
    this.#remember({ ...this.#last, room: undefined });
    this.#setRoom('');
    this.#choose(false);
  }

  /** @param {import('../lib/protocol.js').ServerError | null} refusal @param {boolean} endsStay */
  #explain(refusal, endsStay = false) {
    // Being asked for a secret is no failure until one has been given.
    const asks = refusal?.code === 'denied' && !this.#secret.value && !endsStay;
    setText('refusal', !refusal ? '' : asks ? sentence(refusal.message) : describeRefusal(refusal, endsStay));
    byId('refusal').classList.toggle('asks', asks);
    if (refusal?.code === 'denied') show('secret-row', true);
    if (refusal) byId('refusal').scrollIntoView({ block: 'nearest' });
  }

  /** One who is put out of a game is still clicking and typing, so the form takes nothing until that has stopped. */
  #awaitCalm() {
    const parts = /** @type {NodeListOf<HTMLElement>} */ (byId('join').querySelectorAll('label, button, section'));
    const calm = new AbortController();
    let timer = 0;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => calm.abort(), CALM_MS);
    };
    for (const part of parts) part.inert = true;
    for (const type of ['keydown', 'pointerdown']) addEventListener(type, wait, { signal: calm.signal });
    calm.signal.onabort = () => parts.forEach((part) => (part.inert = false));
    wait();
  }

  /** What the rest of the form owes to the list of rooms. */
  #showListing() {
    const { takesPassword, takesTicket, locked, draining } = this.#rooms.listing;
    const room = this.#room.value.trim();
    const title = this.#rooms.titleOf(room);
    setText('invitation', `You are invited to ${title ? `play ${title} in ` : ''}the room ${room}.`);
    show('invitation', this.#invited);
    setText('secret-name', takesPassword === takesTicket ? 'Password or ticket' : takesTicket ? 'Ticket' : 'Password');
    if ((takesPassword || takesTicket || locked) && !this.#secret.value) show('secret-row', true);
    show('unlock', Boolean(locked));
    typedById('play', HTMLButtonElement).disabled = Boolean(draining) && !shipIn(room).read();
    typedById('watch', HTMLButtonElement).disabled = Boolean(draining);
  }

  async #unlock() {
    if (!this.#secret.value) return this.#secret.focus();
    if (!this.#isValid()) return;
    this.#rooms.secrets = secretsIn(this.#secret.value);
    this.#explain(await this.#rooms.refresh());
  }

  /** @param {string} room @param {boolean} anyCopy */
  #setRoom(room, anyCopy = false) {
    if (this.#room.value !== room) this.#room.value = room;
    this.#typed = this.#invited = false;
    this.#anyCopy = anyCopy;
    setText('play', room.trim() ? `Play in ${room.trim()}` : 'Quick play');
    this.#showListing();
  }

  /** @param {import('./memory.js').Stay} stay */
  #remember(stay) {
    this.#last = stay;
    lastStay.write(stay);
  }

  /** True too if the form holds no ticket that could say otherwise. @param {unknown} user */
  #isUser(user) {
    return !this.#secret.value.trim().startsWith(TICKET_START) || userOf(this.#secret.value) === user;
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

  #isValid() {
    for (const input of [this.#name, this.#room]) input.value = input.value.replace(CONTROLS, ' ');
    this.#checkSizes();
    return typedById('join', HTMLFormElement).reportValidity();
  }

  /** @param {boolean} spectate */
  #submit(spectate) {
    if (byId('lobby').hidden) return; // The focus stays in the form until the next frame.
    this.#choose(spectate);
    if (!this.#isValid()) return;
    const [name, asked, secret] = [this.#name.value.trim(), this.#room.value.trim(), this.#secret.value];
    const room = asked || roomOf(secret) || this.#rooms.liveliest;
    const ship = spectate ? undefined : shipIn(room).read();
    const token = ship?.name === name && this.#isUser(ship.user) ? ship.token : undefined;
    this.#flownIn = token ? room : '';
    usualName.write(name);
    show('lobby', false);
    this.#join({
      name: name || undefined,
      room: room || undefined,
      any: !asked || this.#anyCopy || undefined,
      existing: this.#typed,
      spectate,
      ...secretsIn(secret),
      token,
    });
  }
}

// The form that asks for a name and a room, and for a secret once the server has wanted one.

import { describeRefusal } from '../model/words.js';
import { Limit } from '../net/protocol.js';
import { byId, setText, show, typedById } from './dom.js';

/** @typedef {import('../net/protocol.js').Hello} Hello */

const JWT = /^eyJ[\w-]*\.[\w-]+\.[\w-]*$/;

/** @param {string} text */
const sizeBytes = (text) => new TextEncoder().encode(text).length;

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
  /** The last stay in this tab, without its secret. @type {Hello & {ended?: boolean}} */
  #last = JSON.parse(withStorage(() => sessionStorage.getItem('orrery.stay')) || '{}');
  #join;

  /** @param {(hello: Hello) => void} join */
  constructor(join) {
    this.#join = join;
    byId('join').addEventListener('input', () => this.#checkSizes());
    byId('join').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#submit(event.submitter?.id === 'watch');
    });
  }

  /** Fills the form in from the address and from memory, and joins if the address says to or the page was reloaded. */
  start() {
    const given = new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
    this.#name.value = given.get('name') ?? this.#last.name ?? withStorage(() => localStorage.getItem('orrery.name'));
    this.#room.value = given.get('room') ?? this.#last.room ?? '';
    this.#secret.value = given.get('ticket') ?? '';
    if (given.has('ticket')) forgetTicket();
    this.open(null);
    if (given.has('play') || given.has('spectate')) this.#submit(given.has('spectate'));
    else if (this.#last.ended === false && this.#isLastStay()) this.#submit(Boolean(this.#last.spectate));
  }

  /** @param {import('../net/protocol.js').ServerError | null} refusal */
  open(refusal) {
    setText('refusal', refusal ? describeRefusal(refusal) : '');
    show('lobby', true);
    if (refusal?.code === 'denied') show('secret-row', true);
    if (refusal?.code === 'denied') this.#secret.select();
    else if (!matchMedia('(pointer: coarse)').matches) this.#name.focus();
  }

  /** So that a reload, or joining again, reclaims the ship. @param {Hello} hello @param {boolean} ended */
  remember({ name, room, spectate, token }, ended) {
    this.#last = { name, room, spectate, token, ended };
    withStorage(() => sessionStorage.setItem('orrery.stay', JSON.stringify(this.#last)));
  }

  #isLastStay() {
    return this.#name.value.trim() === (this.#last.name ?? '') && this.#room.value.trim() === (this.#last.room ?? '');
  }

  /** The limits are in bytes, which maxlength cannot count. */
  #checkSizes() {
    const check = (/** @type {HTMLInputElement} */ input, /** @type {number} */ limit) => {
      const size = sizeBytes(input.value.trim());
      input.setCustomValidity(size > limit ? `This is ${size} bytes long, and the most is ${limit}.` : '');
    };
    check(this.#name, Limit.NAME);
    check(this.#room, Limit.ROOM);
    check(this.#secret, JWT.test(this.#secret.value.trim()) ? Limit.TICKET : Limit.PASSWORD);
  }

  /** @param {boolean} spectate */
  #submit(spectate) {
    this.#checkSizes();
    if (!typedById('join', HTMLFormElement).reportValidity()) return;
    const [name, room, secret] = [this.#name.value.trim(), this.#room.value.trim(), this.#secret.value];
    withStorage(() => localStorage.setItem('orrery.name', name));
    show('lobby', false);
    // A refusal does not say which kind of secret the server wants, so it goes as each that it could be.
    this.#join({
      name: name || undefined,
      room: room || undefined,
      spectate,
      password: secret && sizeBytes(secret) <= Limit.PASSWORD ? secret : undefined,
      ticket: JWT.test(secret.trim()) ? secret.trim() : undefined,
      token: !spectate && this.#isLastStay() ? this.#last.token : undefined,
    });
  }
}

/** Takes the ticket out of the address, which players copy to invite each other. */
function forgetTicket() {
  const address = new URL(location.href);
  const fragment = new URLSearchParams(address.hash.slice(1));
  fragment.delete('ticket');
  address.searchParams.delete('ticket');
  address.hash = fragment.toString();
  history.replaceState(null, '', address);
}

// Chat: the latest lines, and a box that opens on all of them. While it is open, keys are text and fly nothing.

import { ORRC_CHAT_ALL, ORRC_CHAT_OFF, ORRC_CHAT_TEAM } from '../lib/structs.js';
import { sentence } from '../model/words.js';
import { shipColour } from './colours.js';
import { byId, make, onTap, setText, show, typedById } from './dom.js';

/** @typedef {import('../lib/client.js').Client} Client */

const LINES_KEPT = 50;
const LINE_MS = 12_000;

export class Chat {
  #input = typedById('chat-input', HTMLInputElement);
  /** @type {Client | null} */
  #client = null;
  /** Whom the player may speak to. */
  #may = { all: false, team: false };
  #toTeam = false;
  /** To give back if it is refused. */
  #said = '';

  constructor() {
    const input = this.#input;
    byId('chat-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#send();
    });
    input.addEventListener('keydown', (event) => {
      event.stopPropagation();
      if (event.isComposing) return; // These keys are then the input method's.
      if (event.key === 'Escape') this.close();
      if (event.key === 'Tab') this.#address(!this.#toTeam);
      if (event.key === 'Tab' || (event.key === 'Enter' && event.repeat)) event.preventDefault();
    });
    input.addEventListener('blur', () => document.hasFocus() && this.close());
    byId('stage').addEventListener('pointerdown', () => this.close());
    onTap(byId('chat-close'), () => this.close());
    onTap(byId('chat-audience'), () => this.#address(!this.#toTeam));
    onTap(byId('chat-lines'), (pressed) => this.#pick(pressed));
  }

  get isOpen() {
    return document.body.classList.contains('chatting');
  }

  /** @param {boolean} toTeam */
  open(toTeam) {
    if (byId('hud').hidden || byId('chat-button').hidden) return;
    document.body.classList.add('chatting');
    this.#address(toTeam);
    this.#input.focus({ preventScroll: true });
  }

  /** What was typed stays for the next time. */
  close() {
    document.body.classList.remove('chatting');
    this.#input.blur();
    byId('chat-lines').scrollTop = 0;
  }

  /** @param {Client} client @param {import('../lib/scene.js').Scene} scene Its last. */
  show(client, scene) {
    if (client !== this.#client) {
      this.#client = client;
      this.#input.value = this.#said = '';
      byId('chat-lines').replaceChildren();
    }
    for (const { ship, name, text, team, whisper } of scene.lines) {
      const speaker = make('bdi', name);
      if (ship) speaker.style.color = shipColour(client, ship);
      const audience = whisper ? [make('small', 'To you')] : team ? [make('small', 'Team')] : [];
      const line = this.#add(ship ? '' : 'game', ...audience, ...(name ? [speaker, ': '] : []), make('bdi', text));
      if (ship === 0 || ship === scene.own) continue;
      Object.assign(line.dataset, { ship, name });
      line.append(make('button', 'Mute'));
    }
    for (const { text, refusal } of scene.notices) {
      if (!refusal || scene.chat === ORRC_CHAT_OFF) continue;
      this.#add('refused', sentence(text));
      this.#input.value ||= this.#said;
    }

    const hasTeam = scene.players.some(({ ship, team }) => ship === scene.own && team > 0);
    const all = scene.chat === ORRC_CHAT_ALL;
    this.#may = { all, team: hasTeam && (all || scene.chat === ORRC_CHAT_TEAM) };
    const speaks = all || this.#may.team;
    show('chat-button', speaks || byId('chat-lines').hasChildNodes());
    for (const id of ['chat-hint', 'help-chat']) show(id, speaks);
    show('help-team-chat', all && this.#may.team);
  }

  /** @param {boolean} toTeam If the game leaves a choice. */
  #address(toTeam) {
    const { all, team } = this.#may;
    this.#toTeam = team && (toTeam || !all);
    show('chat-audience', team);
    setText('chat-audience', this.#toTeam ? 'Team' : 'All');
    this.#input.readOnly = !all && !team;
    this.#input.placeholder = this.#input.readOnly ? 'You can only read the chat' : 'Say something';
  }

  #send() {
    const text = this.#input.value.trim();
    if (text && !this.#input.readOnly) {
      const joined = this.#client?.status.joined;
      if (!joined || !this.#client?.say(text, { team: this.#toTeam })) {
        this.#add('refused', joined ? 'That is too long to send.' : 'That cannot be sent until you are connected.');
        return;
      }
    }
    this.#said = text;
    this.#input.value = '';
    this.close();
  }

  /** @param {string} className @param {(Node | string)[]} parts */
  #add(className, ...parts) {
    const line = Object.assign(make('li', ...parts), { className });
    byId('chat-lines').prepend(line);
    byId('chat-lines').querySelectorAll('li:not(.muted)')[LINES_KEPT]?.remove();
    setTimeout(() => line.classList.add('old'), LINE_MS);
    return line;
  }

  /** A tap on a line shows its button, which mutes the speaker or lets them speak again. @param {Element} pressed */
  #pick(pressed) {
    const line = pressed.closest('li');
    const { ship, name = '' } = line?.dataset ?? {};
    if (!line || !ship) return;
    if (!pressed.closest('button')) return void line.classList.toggle('picked');
    const mutes = !line.classList.contains('muted');
    this.#client?.mute(Number(ship), mutes);
    for (const each of byId('chat-lines').querySelectorAll(`[data-ship="${ship}"]`)) each.remove();
    if (!mutes) return;
    const note = this.#add('muted picked', 'You muted ', make('bdi', name), make('button', 'Unmute'));
    Object.assign(note.dataset, { ship, name });
  }
}

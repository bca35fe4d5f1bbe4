// One stay in a room: ties the link, the session, the controls and the screen together.

import { driveReplay } from './input/remote.js';
import { Spectator } from './input/spectator.js';
import { Session } from './model/session.js';
import { SHIP_REPLACED, bannerFor, nameOf } from './model/words.js';
import { Link } from './lib/link.js';
import { Button } from './lib/protocol.js';
import { openSocket, readAddress } from './ui/address.js';
import { setText, show } from './ui/dom.js';
import { guestToken, keepGuest } from './ui/guest.js';
import { introduce, showHelp } from './ui/help.js';
import { showBanner, showFigures, showHud } from './ui/hud.js';

/** After a hidden tab or a hitch, the free camera must not leap. */
const FRAME_MAX_S = 0.1;

/**
 * The parts of the page, which outlive a game.
 * @typedef {object} Page
 * @property {import('./draw/stage.js').Stage} stage
 * @property {import('./input/controls.js').Controls} controls
 * @property {import('./ui/form.js').JoinForm} form
 * @property {import('./ui/chat.js').Chat} chat
 * @property {import('./ui/volume.js').Volume} volume
 * @property {import('./ui/question.js').QuestionCards} question
 * @property {import('./ui/scores.js').Scores} scores
 * @property {import('./ui/timeline.js').Timeline} timeline
 */

export class Game {
  /** @type {Session | null} */
  session = null;
  #page;
  #wholeScores = false;
  #debug = false;
  #lastFrameS = NaN;
  #usualFrameS = 1 / 60;

  /** @param {Page} page @param {import('./lib/protocol.js').Hello} hello */
  constructor(page, hello) {
    this.#page = page;
    introduce();
    this.link = new Link(openSocket, { ...hello, guest: guestToken() }, (client) => this.#begin(client, hello));
    this.link.client.predictor.enabled = readAddress().get('predict') !== '0';
    this.spectator = new Spectator(this.link.client);
  }

  /** @param {import('./input/controls.js').Action} action */
  act(action) {
    if (action === 'scores') this.#wholeScores = !this.#wholeScores;
    if (action === 'chat' || action === 'teamChat') this.#page.chat.open(action === 'teamChat');
    if (action === 'mute') this.#page.volume.toggle();
    if (action === 'debug') this.#debug = !this.#debug;
    const { client } = this.link;
    if (action === 'predict') client.predictor.enabled = !client.predictor.enabled;
    if (this.link.state === 'open') this.#page.question.act(action);
    const scene = this.session?.scene;
    if (!scene || !this.session?.spectating) return;
    if (action === 'previous' || action === 'next') this.spectator.followNeighbour(scene, action === 'next' ? 1 : -1);
    if (action === 'follow') this.spectator.follow();
    driveReplay(action, client, scene.tickRate);
  }

  /** @param {import('./lib/protocol.js').Intent} intent @param {number} nowS @param {number} elapsedS */
  steer(intent, nowS, elapsedS) {
    const scene = this.session?.scene;
    // Without a ring there is no Compress panel, and a stray press would build one out of everybody's orbs.
    const buttons = scene?.ring.present ? intent.buttons : intent.buttons & ~Button.COMPRESS;
    this.link.client.steer({ ...intent, buttons }, nowS);
    if (scene && this.session?.spectating) this.spectator.pan(scene, intent, Math.min(elapsedS, FRAME_MAX_S));
  }

  /** @param {number} nowS */
  frame(nowS) {
    const { link, session } = this;
    const elapsedS = nowS - this.#lastFrameS || this.#usualFrameS;
    this.#lastFrameS = nowS;
    this.#usualFrameS += (elapsedS - this.#usualFrameS) / 20;

    const { zoom } = this.#page.stage.camera;
    const ship = { x: (session?.scene?.ownDx ?? 0) * zoom, y: (session?.scene?.ownDy ?? 0) * zoom };
    this.steer(this.#page.controls.read(ship), nowS, elapsedS);
    const fresh = session?.advance(nowS);
    show('hud', Boolean(session?.scene));
    show('give-up', link.state !== 'open');
    showBanner(bannerFor(link, session));
    const { mistake } = link.client.status;
    setText('mistake', mistake);
    show('mistake', mistake !== '');
    if (!session?.scene) this.#page.stage.drawIdle(nowS);
    else if (fresh) this.#draw(session, session.scene);
  }

  /** @param {Session} session @param {import('./lib/scene.js').Scene} scene */
  #draw(session, scene) {
    const { stage, question, scores, timeline, chat, volume } = this.#page;
    const { client, spectating } = session;
    document.body.dataset.role = scene.playback.replay ? 'replay' : spectating ? 'spectator' : 'player';
    document.body.classList.toggle('held', scene.heldCamera);
    if (scene.heldCamera) this.spectator.place = null;
    stage.draw(client, { centre: this.spectator.place, hitboxes: this.#debug });
    showHud(session, scene);
    scores.show(client, scene, this.#wholeScores || scene.intermission);
    question.show(scene);
    showHelp(scene, Math.min(this.#usualFrameS, FRAME_MAX_S));
    timeline.show(scene);
    chat.show(client, scene);
    volume.show();
    setText('watching', scene.followed ? nameOf(scene, scene.followed.id) : 'Free camera');
    show('figures', this.#debug);
    if (this.#debug) showFigures(this.link, scene, this.#usualFrameS, stage.particles);
  }

  /** For each welcome. @param {import('./lib/client.js').Client} client @param {import('./lib/protocol.js').Hello} hello */
  #begin(client, hello) {
    const { room, token, guest, shipReplaced } = client.status;
    keepGuest(guest);
    this.session = new Session(client);
    this.#page.form.begin({ ...hello, token: token || undefined }, room);
    if (shipReplaced) this.session.alert(SHIP_REPLACED, performance.now() / 1000);
    this.#page.question.forget();
    setText('room-name', room);
    document.title = `${room} · Orrery`;
  }
}

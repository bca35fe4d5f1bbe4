// One stay in a room: ties the link, the session, the controls and the screen together.

import { drawMinimap } from './draw/minimap.js';
import { Remote } from './input/remote.js';
import { Spectator } from './input/spectator.js';
import { Session } from './model/session.js';
import { SHIP_REPLACED, bannerFor } from './model/words.js';
import { Link } from './lib/link.js';
import { Button, Type } from './lib/protocol.js';
import { readAddress } from './ui/address.js';
import { setText, show, typedById } from './ui/dom.js';
import { showBanner, showFigures, showHud } from './ui/hud.js';

/** After a hidden tab or a hitch, the free camera must not leap. */
const FRAME_MAX_S = 0.1;

/**
 * The parts of the page, which outlive a game.
 * @typedef {object} Page
 * @property {import('./draw/stage.js').Stage} stage
 * @property {import('./input/controls.js').Controls} controls
 * @property {import('./ui/form.js').JoinForm} form
 * @property {import('./ui/question.js').QuestionCards} question
 * @property {import('./ui/scores.js').Scores} scores
 * @property {import('./ui/timeline.js').Timeline} timeline
 */

/** Beside the page, wherever a proxy has put that. */
function openSocket() {
  const address = new URL('ws', document.baseURI);
  address.protocol = address.protocol === 'https:' ? 'wss:' : 'ws:';
  return new WebSocket(address);
}

export class Game {
  /** @type {Session | null} */
  session = null;
  spectator = new Spectator((message) => this.link.send(message));
  remote = new Remote((message) => this.link.send(message));
  #page;
  #wholeScores = false;
  #debug = false;
  #predict = readAddress().get('predict') !== '0';
  #lastFrameS = NaN;
  #usualFrameS = 1 / 60;

  /** @param {Page} page @param {import('./lib/protocol.js').Hello} hello */
  constructor(page, hello) {
    this.#page = page;
    this.link = new Link(openSocket, hello, (message) => this.#receive(message));
  }

  /** @param {import('./input/controls.js').Action} action */
  act(action) {
    if (action === 'scores') this.#wholeScores = !this.#wholeScores;
    if (action === 'debug') this.#debug = !this.#debug;
    if (action === 'predict') this.#predict = !this.#predict;
    if (this.session) this.session.predictor.enabled = this.#predict;
    if (this.link.state === 'open') this.#page.question.act(action);
    if (!this.session?.spectating) return;
    if (action === 'previous' || action === 'next')
      this.spectator.followNeighbour(this.session, action === 'next' ? 1 : -1);
    if (action === 'follow') this.spectator.follow();
    this.remote.act(action, this.session);
  }

  /** @param {import('./lib/protocol.js').Intent} intent @param {number} nowS @param {number} elapsedS */
  steer(intent, nowS, elapsedS) {
    if (this.session?.spectating) this.spectator.pan(this.session, intent, Math.min(elapsedS, FRAME_MAX_S));
    else if (this.session) {
      // Without a ring there is no Compress panel, and a stray press would build one out of everybody's orbs.
      const buttons = this.session.hasRing ? intent.buttons : intent.buttons & ~Button.COMPRESS;
      this.session.steer({ ...intent, buttons }, nowS);
    }
  }

  /** @param {number} nowS */
  frame(nowS) {
    const { link, session } = this;
    const elapsedS = nowS - this.#lastFrameS || this.#usualFrameS;
    this.#lastFrameS = nowS;
    this.#usualFrameS += (elapsedS - this.#usualFrameS) / 20;

    this.steer(this.#page.controls.read(), nowS, elapsedS);
    session?.advance(nowS);
    show('hud', Boolean(session?.scene));
    show('give-up', link.state !== 'open');
    showBanner(bannerFor(link, session));
    if (session?.scene) this.#draw(session, session.scene);
    else this.#page.stage.drawIdle(nowS);
  }

  /** @param {Session} session @param {import('./lib/mirror.js').Scene} scene */
  #draw(session, scene) {
    const { stage, question, scores, timeline } = this.#page;
    const { overview, spectating, playback } = session;
    document.body.dataset.role = playback.replay ? 'replay' : spectating ? 'spectator' : 'player';
    stage.draw(session, scene, { centre: this.spectator.place ?? scene.centre, hitboxes: this.#debug });
    drawMinimap(typedById('minimap', HTMLCanvasElement), { session, scene, camera: stage.camera });
    showHud(session, scene);
    scores.show(session, scene.state.follow, this.#wholeScores || overview.figures.phase === 'intermission');
    question.show(session, scene.state.question);
    timeline.show(session, scene);
    setText('watching', scene.followed ? overview.nameOf(scene.followed.id) : 'Free camera');
    show('figures', this.#debug);
    if (this.#debug) showFigures(this.link, session, scene, this.#usualFrameS);
  }

  /** @param {any[]} message */
  #receive(message) {
    this.remote.hear(message[0]);
    if (message[0] !== Type.WELCOME) {
      this.session?.receive(message, performance.now() / 1000);
      return;
    }
    this.session = new Session(message[1], (reply) => this.link.send(reply));
    this.session.predictor.enabled = this.#predict;
    this.#page.form.begin(this.link.hello, this.session.welcome.room);
    if (this.link.shipReplaced) this.session.alert(SHIP_REPLACED, performance.now() / 1000);
    this.#page.question.forget();
    if (this.session.spectating) this.spectator.sendCamera();
    setText('room-name', this.session.welcome.room);
    document.title = `${this.session.welcome.room} · Orrery`;
  }
}

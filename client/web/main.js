// The page: the lobby until somebody joins, then a game until it ends.

import { Stage } from './draw/stage.js';
import { Game } from './game.js';
import { Controls } from './input/controls.js';
import { onHistory, readHash, recordEndOfStay, returnToList } from './ui/address.js';
import { Chat } from './ui/chat.js';
import { byId, onTap, show, typedById } from './ui/dom.js';
import { JoinForm } from './ui/form.js';
import { showBanner } from './ui/hud.js';
import { invite } from './ui/invite.js';
import { QuestionCards } from './ui/question.js';
import { Scores } from './ui/scores.js';
import { Timeline } from './ui/timeline.js';
import { Volume } from './ui/volume.js';

/** Exported for the console and for tests: `(await import('./main.js')).game`. @type {Game | null} */
export let game = null;

export const stage = new Stage(typedById('stage', HTMLCanvasElement), typedById('minimap', HTMLCanvasElement));
const menu = typedById('menu', HTMLDialogElement);

/** @type {import('./game.js').Page} */
const page = {
  stage,
  controls: new Controls(stage.canvas, act),
  form: new JoinForm((hello) => (game = new Game(page, hello))),
  chat: new Chat(),
  volume: new Volume(stage.mixer),
  question: new QuestionCards((choice) => game?.link.client.choose(choice)),
  scores: new Scores((ship) => watch((spectator) => spectator.follow(ship))),
  timeline: new Timeline((tick) => game?.link.client.play({ seek: tick })),
};

/** @param {import('./input/controls.js').Action} action */
function act(action) {
  if (action !== 'help' && action !== 'menu') game?.act(action);
  else if (menu.open) menu.close();
  else {
    menu.showModal();
    menu.scrollTop = 0;
  }
}

/** Does nothing for a player. @param {(spectator: Game['spectator'], scene: import('./lib/scene.js').Scene) => void} use */
function watch(use) {
  if (game?.session?.scene && game.session.spectating) use(game.spectator, game.session.scene);
}

/** @param {boolean} forGood The player has done with this room, and frees the ship. */
function leave(forGood = false) {
  if (!game) return;
  const { link, session } = game;
  const refusal = link.state === 'refused' ? link.trouble : null;
  game.steer(page.controls.release(), performance.now() / 1000, 0);
  const frees = forGood && link.state === 'open';
  if (frees) link.client.leave();
  link.close();
  link.client.destroy();
  game = null;
  page.form.end(!frees && (!refusal || refusal.retry || refusal.code === 'replaced'));
  menu.close();
  page.chat.close();
  show('hud', false);
  showBanner(null);
  page.form.open(refusal, session !== null);
  document.title = 'Orrery';
}

/** Leaves, and stays on this entry of the history. @param {boolean} forGood */
function stop(forGood = false) {
  leave(forGood);
  recordEndOfStay();
}

/** @param {number} nowMs */
function frame(nowMs) {
  requestAnimationFrame(frame);
  if (game?.link.state === 'refused') stop();
  page.controls.capture(game !== null && !menu.open && !page.chat.isOpen);
  if (game) game.frame(nowMs / 1000);
  else stage.drawIdle(nowMs / 1000);
}

for (const button of document.querySelectorAll('button')) {
  const action = /** @type {import('./input/controls.js').Action | undefined} */ (button.dataset.action);
  if (action) onTap(button, () => act(action));
}
byId('give-up').addEventListener('click', () => stop());
byId('leave').addEventListener('click', () => {
  const staysPut = game?.link.state !== 'open'; // Its ship may still be waiting.
  stop(true);
  if (staysPut) return;
  page.form.forgetRoom();
  returnToList();
});
for (const button of [byId('invite'), byId('menu-invite')])
  button.addEventListener('click', () => game?.session && invite(button, game.session.room));
menu.addEventListener('keydown', (event) => {
  event.stopPropagation();
  if (event.code === 'KeyH' && !event.repeat) menu.close();
});
stage.canvas.addEventListener('click', ({ clientX, clientY }) =>
  watch((spectator, scene) => spectator.pick(scene, stage.toWorld({ x: clientX, y: clientY }))),
);
byId('minimap').addEventListener('click', ({ offsetX, offsetY }) =>
  watch((spectator, scene) => {
    const { clientWidth, clientHeight } = byId('minimap');
    const x = (offsetX / clientWidth) * scene.worldWidth;
    spectator.lookAt(scene, { x, y: (offsetY / clientHeight) * scene.worldHeight });
  }),
);
// A hidden tab gets no frames, and an input holds until the next: the ship would fly on by itself.
document.addEventListener('visibilitychange', () => game?.steer(page.controls.release(), performance.now() / 1000, 0));
// Back may be a slip of a thumb, so the ship waits, and Forward takes it again.
onHistory(() => {
  leave();
  page.form.start();
});
// A link that differs only after `#` loads nothing.
addEventListener('hashchange', () => {
  if (!['ticket', 'room', 'name', 'play', 'spectate'].some((key) => readHash().has(key))) return;
  const interrupted = game !== null;
  leave(readHash().has('room') && readHash().get('room') !== game?.session?.room);
  page.form.start(interrupted);
});

page.form.start();
requestAnimationFrame(frame);

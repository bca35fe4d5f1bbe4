// A game's question, as cards that are answered while flying on.

import { secondsUntil } from '../model/words.js';
import { byId, make, onTap, setText, show } from './dom.js';

/** @typedef {{id: number, text: string, choices: string[]}} Question */

/** A key counts only once the cards have been there to see for so long. */
const UNSEEN_MS = 250;
/** A pointer goes through to the game until it has left the cards' place alone for so long. */
const ARMING_MS = 500;

export class QuestionCards {
  /** @type {Question | null} */
  #shown = null;
  /** Until the server takes it away, so that a second press cannot answer the next one unseen. */
  #answered = false;
  /** The card that a gamepad would take, from 0. */
  #marked = 0;
  #answerable = false;
  #choose;
  #appearing = byId('question').animate({ opacity: [0, 1] }, UNSEEN_MS);
  #arming = byId('cards').animate({ opacity: [0.35, 0.7] }, ARMING_MS);

  /** @param {(choice: number) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    this.#arming.onfinish = () => byId('cards').classList.toggle('arming', this.#arming.playState !== 'finished');
    // One who is firing just there, or is in the middle of a double click, has not chosen.
    addEventListener('pointerdown', ({ clientX: x, clientY: y }) => {
      if (!this.#shown || !byId('cards').classList.contains('arming')) return;
      const { left, top, right, bottom } = byId('cards').getBoundingClientRect();
      if (x >= left && x <= right && y >= top && y <= bottom) this.#disarm();
    });
  }

  /** @param {import('../input/controls.js').Action} action */
  act(action) {
    if (this.#appearing.playState !== 'finished') return;
    const count = this.#shown?.choices.length ?? 1;
    if (action === 'markNext') this.#marked = (this.#marked + 1) % count;
    if (action === 'markPrevious') this.#marked = (this.#marked + count - 1) % count;
    if (action === 'takeMarked') this.#answer(this.#marked);
    if (action.startsWith('choose')) this.#answer(Number(action.slice('choose'.length)) - 1);
  }

  /** @param {import('../lib/scene.js').Scene} scene */
  show(scene) {
    const { questionId: id, question: text, choices, questionsWaiting, questionEndTick } = scene;
    this.#answerable = scene.own !== 0;
    const question = choices.length > 0 ? { id, text, choices } : null;
    if (question?.id !== this.#shown?.id || question?.text !== this.#shown?.text) this.#replace(question);
    if (!question) return;
    const more = questionsWaiting > 0 ? [`${questionsWaiting} more`] : [];
    const left = questionEndTick > 0 ? [`the first is taken in ${secondsUntil(scene, questionEndTick)} s`] : [];
    setText('question-note', [...more, ...left].join(' · '));
    [...byId('cards').children].forEach((card, i) => card.classList.toggle('marked', i === this.#marked));
    byId('question').classList.toggle('answered', this.#answered);
  }

  /** @param {Question | null} question */
  #replace(question) {
    this.#shown = question;
    this.#answered = false;
    this.#marked = 0;
    show('question', question !== null);
    show('help-question', question !== null);
    setText('question-text', question?.text ?? '');
    const cards = (question?.choices ?? []).map((choice, i) => {
      const key = Object.assign(make('kbd', String(i + 1)), { className: 'for-desk' });
      const card = Object.assign(make('button', key, make('bdi', choice)), { className: 'panel', tabIndex: -1 });
      onTap(card, () => this.#answer(i));
      return card;
    });
    byId('cards').replaceChildren(...cards);
    this.#appearing.currentTime = 0;
    this.#appearing.play();
    this.#disarm();
  }

  #disarm() {
    byId('cards').classList.add('arming');
    this.#arming.currentTime = 0;
    this.#arming.play();
  }

  /** After a welcome, an answer that was on its way may have been lost. */
  forget() {
    this.#replace(null);
  }

  /** @param {number} index */
  #answer(index) {
    const question = this.#shown;
    if (!question || !this.#answerable || this.#answered || index >= question.choices.length) return;
    this.#answered = true;
    this.#marked = index;
    this.#choose(index + 1);
  }
}

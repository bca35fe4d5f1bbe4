// A game's question, as cards that are answered while flying on.

import { Type } from '../lib/protocol.js';
import { byId, make, onTap, setText, show } from './dom.js';

/** @typedef {import('../lib/mirror.js').Question} Question */

export class QuestionCards {
  /** @type {Question | null} */
  #shown = null;
  /** Until the server takes it away, so that a second press cannot answer the next one unseen. */
  #answered = false;
  /** The card that a gamepad would take, from 0. */
  #marked = 0;
  #answerable = false;
  #send;

  /** @param {(message: unknown[]) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {import('../input/controls.js').Action} action */
  act(action) {
    const count = this.#shown?.choices.length ?? 1;
    if (action === 'markNext') this.#marked = (this.#marked + 1) % count;
    if (action === 'markPrevious') this.#marked = (this.#marked + count - 1) % count;
    if (action === 'takeMarked') this.#answer(this.#marked);
    if (action.startsWith('choose')) this.#answer(Number(action.slice('choose'.length)) - 1);
  }

  /** @param {import('../model/session.js').Session} session @param {Question | null} question */
  show(session, question) {
    this.#answerable = !session.spectating;
    if (question !== this.#shown) this.#replace(question);
    if (!question) return;
    const more = question.waiting > 0 ? [`${question.waiting} more`] : [];
    const left = question.endTick > 0 ? [`${session.secondsUntil(question.endTick)} s`] : [];
    setText('question-note', [...more, ...left].join(' · '));
    [...byId('cards').children].forEach((card, i) => card.classList.toggle('marked', i === this.#marked));
    byId('question').classList.toggle('answered', this.#answered);
  }

  /** @param {Question | null} question */
  #replace(question) {
    const same = question && question.id === this.#shown?.id && question.key === this.#shown.key;
    this.#shown = question;
    if (same) return;
    this.#answered = false;
    this.#marked = 0;
    show('question', question !== null);
    setText('question-text', question?.text ?? '');
    const cards = (question?.choices ?? []).map((choice, i) => {
      const card = Object.assign(make('button'), { className: 'panel', tabIndex: -1 });
      card.append(Object.assign(make('kbd', i + 1), { className: 'for-desk' }), make('bdi', choice));
      onTap(card, () => this.#answer(i));
      return card;
    });
    byId('cards').replaceChildren(...cards);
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
    this.#send([Type.ANSWER, { key: question.key, choice: index + 1, question: question.id }]);
  }
}

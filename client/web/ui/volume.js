// The volume and the mute, which the browser remembers.

import { byId, onTap, setText, show, typedById } from './dom.js';
import { usualVolume } from './memory.js';

export class Volume {
  #slider = typedById('volume', HTMLInputElement);
  #muted = false;
  #mixer;

  /** @param {{volume: number, audible: boolean}} mixer */
  constructor(mixer) {
    this.#mixer = mixer;
    const kept = usualVolume.read();
    if (kept) this.#slider.value = String(kept.level);
    this.#muted = kept?.muted === true;
    this.#apply();
    this.#slider.addEventListener('input', () => this.#setMuted(false));
    for (const id of ['mute', 'menu-mute']) onTap(byId(id), () => this.toggle());
  }

  toggle() {
    if (this.#mixer.audible) this.#setMuted(!this.#muted);
  }

  /** A silent game has no controls for sound. */
  show() {
    for (const id of ['mute', 'sound', 'help-mute']) show(id, this.#mixer.audible);
  }

  /** @param {boolean} muted */
  #setMuted(muted) {
    this.#muted = muted;
    this.#apply();
    usualVolume.write({ level: this.#slider.valueAsNumber, muted });
  }

  #apply() {
    this.#mixer.volume = this.#muted ? 0 : this.#slider.valueAsNumber;
    byId('mute').setAttribute('aria-pressed', String(this.#muted));
    setText('menu-mute', this.#muted ? 'Unmute' : 'Mute');
  }
}

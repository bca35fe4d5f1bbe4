// Plays the picture's voices and its music through Web Audio.

import { readList } from '../lib/heap.js';
import { DrawDataLayout as Data, VoiceLayout as Voice, readVoice } from '../lib/structs.js';

export class Mixer {
  /** From 0, which is silent, to 1. */
  volume = 1;
  /** Whether the game has any sound. */
  audible = false;
  /** Made for the first game that has sound. @type {{context: AudioContext, master: GainNode} | null} */
  #output = null;
  /** @type {{source: AudioBufferSourceNode, gain: GainNode} | null} */
  #music = null;

  constructor() {
    // Safari starts a context only inside a gesture, and any browser may stop one again.
    for (const gesture of ['pointerup', 'touchend', 'keydown', 'mousedown', 'visibilitychange'])
      addEventListener(gesture, () => this.#wake(), { capture: true });
  }

  /** A hidden tab gets no frames, so nothing else would stop its music. */
  #wake() {
    const context = this.#output?.context;
    (document.hidden ? context?.suspend() : context?.resume())?.catch(() => {});
  }

  /** @param {DataView} heap @param {number} data @param {import('./assets.js').Assets} assets */
  play(heap, data, assets) {
    this.audible = assets.audible;
    if (!this.#output && this.audible && (navigator.userActivation?.hasBeenActive ?? true)) {
      const context = new AudioContext();
      this.#output = { context, master: new GainNode(context) };
      this.#output.master.connect(context.destination);
    }
    if (!this.#output) return;
    const { context, master } = this.#output;
    master.gain.value = this.volume ** 2; // The ear hears this as even.
    const music = readVoice(heap, data + Data.music);
    this.#loop(context, master, music.gain > 0 ? assets.sound(music.asset) : null, music.gain);

    // What is started in a stopped context would all be heard when it resumed.
    if (context.state !== 'running' || this.volume === 0) return;
    const [first, count] = [heap.getUint32(data + Data.voices, true), heap.getUint32(data + Data.voiceCount, true)];
    for (const { asset, gain, pan, rate } of readList(first, count, Voice.SIZE, (at) => readVoice(heap, at))) {
      const source = new AudioBufferSourceNode(context, { buffer: assets.sound(asset), playbackRate: rate });
      // As stereo, so that a mono file in the middle is as loud as a stereo one.
      const level = new GainNode(context, { gain, channelCount: 2, channelCountMode: 'explicit' });
      source.connect(level).connect(new StereoPannerNode(context, { pan })).connect(master);
      source.start();
    }
  }

  /** @param {AudioContext} context @param {GainNode} master @param {AudioBuffer | null} buffer @param {number} gain */
  #loop(context, master, buffer, gain) {
    if (this.#music && this.#music.source.buffer !== buffer) {
      this.#music.source.stop();
      this.#music = null;
    }
    if (buffer && !this.#music) {
      this.#music = { source: new AudioBufferSourceNode(context, { buffer, loop: true }), gain: new GainNode(context) };
      this.#music.source.connect(this.#music.gain).connect(master);
      this.#music.source.start();
    }
    if (this.#music) this.#music.gain.gain.value = gain;
  }
}

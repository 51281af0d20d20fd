// Playing, pausing and scrubbing.
import { byId } from './dom.js';
import { Plot } from './plot.js';

/** @import { Description } from './description.js' */

/** How many seconds the last frame stays before the first comes again. */
const END_PAUSE = 1;
/** A longer wait between pictures, as in a hidden tab, counts as this many seconds. */
const LONGEST_WAIT = 0.25;

export class Timeline {
  playing = false;
  /** In frames. It runs past the last one during the pause. */
  #position = 0;
  /** @type {number | null} When the last picture was drawn, in ms. */
  #drawn = null;
  #scrub = byId('scrub', HTMLInputElement);
  #rate = byId('rate', HTMLSelectElement);
  #last;
  #fps;
  #plot;
  #onChange;

  /**
   * @param {Description} description
   * @param {() => void} onChange
   */
  constructor({ contents, lastFrame }, onChange) {
    this.#last = lastFrame;
    this.#fps = contents.fps;
    this.#plot = new Plot(contents);
    this.#onChange = onChange;
    this.#scrub.max = `${lastFrame}`;
    this.#scrub.addEventListener('input', () => this.#seek(this.#scrub.valueAsNumber));
    byId('play').addEventListener('click', () => this.#play(!this.playing));
    addEventListener('keydown', (event) => this.#onKey(event));
    this.#play(!matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  /**
   * Returns the time to draw, in frames.
   * @param {number} now In ms.
   */
  advance(now) {
    if (this.playing) {
      const rate = Number(this.#rate.value) * this.#fps;
      this.#position += Math.min((now - (this.#drawn ?? now)) / 1000, LONGEST_WAIT) * rate;
      if (this.#position > this.#last + END_PAUSE * rate) this.#position = 0;
      this.#drawn = now;
    }
    const time = Math.min(this.#position, this.#last), frame = Math.floor(time);
    this.#scrub.valueAsNumber = frame;
    byId('clock').textContent =
      `${(time / this.#fps).toFixed(2)} s · frame ${frame} of ${this.#last}`;
    this.#plot.read(frame);
    return time;
  }

  /** @param {boolean} playing */
  #play(playing) {
    this.playing = playing && this.#last > 0;
    if (this.playing && this.#position >= this.#last) this.#position = 0;
    this.#drawn = null;
    byId('play').setAttribute('aria-label', this.playing ? 'Pause' : 'Play');
    this.#onChange();
  }

  /** @param {number} frame */
  #seek(frame) {
    this.#position = Math.max(0, Math.min(frame, this.#last));
    this.#play(false);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    // A control that has the focus keeps the keys that it uses.
    const { target, key } = event;
    const isControl = target !== document.body;
    const takesArrows = isControl && target !== byId('play');
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === ' ' && (!isControl || target === this.#scrub)) this.#play(!this.playing);
    if (key === 'ArrowLeft' && !takesArrows) this.#seek(this.#scrub.valueAsNumber - 1);
    if (key === 'ArrowRight' && !takesArrows) this.#seek(this.#scrub.valueAsNumber + 1);
  }
}
